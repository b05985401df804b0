//! What users and administrators ask of the ResourceManager beside submissions, and why it may say no.

use super::ids::AppId;
use super::{Rejection, Stage};
use crate::diagnostic::Reason;
use crate::hadoop::Resources;
use crate::queues::Unrefreshed;

/// A refresh, booking, kill or move, and the ResourceManager's answer.
#[derive(Clone, Debug)]
pub struct Request {
    pub at: u32,
    pub kind: RequestKind,
    pub outcome: Result<(), Unfulfilled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// With its place among the workload's refreshes.
    Refresh(usize),
    /// With its place among the workload's bookings.
    Reserve(usize),
    Kill(AppId),
    Move(AppId),
}

impl RequestKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Refresh(_) => "refresh",
            Self::Reserve(_) => "reserve",
            Self::Kill(_) => "kill",
            Self::Move(_) => "move",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Unfulfilled {
    Refresh(Unrefreshed),
    /// It was rejected before the ResourceManager made a record of it.
    NoSuchApplication,
    /// The user is not its owner, nor an administrator of its queue or the cluster.
    NotPermitted(String),
    NotActive(Stage),
    SourceDeleted(String),
    Target(Rejection),
    /// With the number of the booking.
    Booking(usize, Box<Unbookable>),
}

/// Why a booking is refused.
#[derive(Clone, Debug)]
pub enum Unbookable {
    SystemOff,
    NotReservable,
    Past,
    WindowTooShort,
    UnevenGangs,
    ContainerTooLarge {
        most: Resources,
    },
    GangTooLarge {
        total: Resources,
    },
    /// The ACLs are kept under the full path, so a short name has nobody.
    AclDenied {
        is_short_name: bool,
    },
    /// Also when it fits in what the calculator counts, and not in vcores.
    PlanFull {
        total: Resources,
        least_free: Resources,
    },
    UserPeak {
        quota: Resources,
        own: Resources,
    },
    UserAverage {
        quota: Resources,
        mean: Resources,
    },
    /// The user holds something one reservation window after the deadline. Hadoop's sum then runs to the end of time.
    /// See `booking/other-runs-one-window-later-by-short-name`.
    AverageOverflows,
}

impl Unbookable {
    pub fn reason(&self) -> Reason {
        match self {
            Self::SystemOff => Reason::ReservationsOff,
            Self::NotReservable => Reason::NotReservable,
            Self::Past | Self::WindowTooShort | Self::UnevenGangs => Reason::ReservationInvalid,
            Self::ContainerTooLarge { .. } => Reason::RequestTooLarge,
            Self::AclDenied { .. } => Reason::AclDenied,
            Self::GangTooLarge { .. } | Self::PlanFull { .. } => Reason::PlanFull,
            Self::UserPeak { .. } => Reason::ReservationPeak,
            Self::UserAverage { .. } | Self::AverageOverflows => Reason::ReservationAverage,
        }
    }
}
