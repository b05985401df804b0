//! The amounts of a cluster's custom resources, which `resources` keeps after memory and vcores.
//!
//! The scheduler copies and adds amounts at every step, and its speed rests on their staying in registers. So the usual
//! cases, no custom resource or one, are inlined, and all that touches the heap is in functions that are not.

#[derive(Default, PartialEq, Eq)]
pub(super) enum Custom {
    #[default]
    None,
    One(i64),
    Several(Several),
}

/// It holds `None` only while it is dropped.
#[derive(PartialEq, Eq)]
#[expect(clippy::box_collection, reason = "a thin pointer keeps all amounts small")]
pub(super) struct Several(Option<Box<Vec<i64>>>);

impl Several {
    #[inline(always)]
    fn amounts(&self) -> Option<&Vec<i64>> {
        self.0.as_deref()
    }
}

impl Drop for Several {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free<T>(_amounts: T) {}
        free(self.0.take());
    }
}

impl Custom {
    pub fn of(amounts: Vec<i64>) -> Self {
        match amounts[..] {
            [] => Self::None,
            [one] => Self::One(one),
            _ => Self::Several(Several(Some(Box::new(amounts)))),
        }
    }

    pub fn amounts(&self) -> &[i64] {
        match self {
            Self::None => &[],
            Self::One(amount) => std::slice::from_ref(amount),
            Self::Several(several) => several.amounts().map_or(&[], Vec::as_slice),
        }
    }

    pub fn amounts_mut(&mut self) -> &mut [i64] {
        match self {
            Self::One(amount) => std::slice::from_mut(amount),
            Self::Several(Several(Some(amounts))) => amounts,
            _ => &mut [],
        }
    }

    /// Where the two have different resources, as two configurations may, its own amounts stay.
    #[inline(always)]
    pub fn zip(&self, other: &Self, f: impl Fn(i64, i64) -> i64) -> Self {
        match (self, other) {
            (Self::None, _) => Self::None,
            (Self::One(own), Self::One(other)) => Self::One(f(*own, *other)),
            (Self::One(own), _) => Self::One(*own),
            (Self::Several(own), _) => Self::Several(Several(zip_several(own.amounts(), other.several(), f))),
        }
    }

    #[inline(always)]
    pub fn fold<T>(&self, other: &Self, first: T, f: impl Fn(T, i64, i64) -> T) -> T {
        match (self, other) {
            (Self::None, _) => first,
            (Self::One(own), Self::One(other)) => f(first, *own, *other),
            _ => fold_several(self.several(), other.several(), first, f),
        }
    }

    #[inline(always)]
    pub fn all(&self, other: &Self, holds: impl Fn(i64, i64) -> bool) -> bool {
        self.fold(other, true, move |all, own, other| all && holds(own, other))
    }

    #[inline(always)]
    fn several(&self) -> Option<&Vec<i64>> {
        if let Self::Several(several) = self { several.amounts() } else { None }
    }
}

#[cold]
#[inline(never)]
#[expect(clippy::box_collection, reason = "it is what `Several` holds")]
fn zip_several(own: Option<&Vec<i64>>, other: Option<&Vec<i64>>, f: impl Fn(i64, i64) -> i64) -> Option<Box<Vec<i64>>> {
    let mut amounts = Box::new(own?.clone());
    for (amount, &other) in amounts.iter_mut().zip(other.map_or(&[][..], Vec::as_slice)) {
        *amount = f(*amount, other);
    }
    Some(amounts)
}

#[cold]
#[inline(never)]
fn fold_several<T>(own: Option<&Vec<i64>>, other: Option<&Vec<i64>>, first: T, f: impl Fn(T, i64, i64) -> T) -> T {
    let (Some(own), Some(other)) = (own, other) else { return first };
    own.iter().zip(other).fold(first, |so_far, (&own, &other)| f(so_far, own, other))
}
