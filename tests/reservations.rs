//! Bookings as an operator sees them. Each setting's effect is held to Hadoop's by `conformance/cases/booking`.

mod common;

use common::{CASES, run};
use serde_json::{Value, json};

fn explain(scenario: &str, name: &str, flags: &[&str]) -> Value {
    run(&[&["explain", scenario, "--app", name, "--format", "json"], flags].concat()).json()
}

fn case(name: &str) -> String {
    format!("{CASES}/booking/{name}/case.json")
}

#[test]
fn a_refused_booking_gets_its_reason() {
    for (name, reason) in [
        ("system-off", "reservations-off"),
        ("not-reservable", "not-reservable"),
        ("window-too-short", "reservation-invalid"),
        ("plan-full", "plan-full"),
        ("peak-quota", "reservation-peak"),
        ("average-quota", "reservation-average"),
        ("acl", "acl-denied"),
    ] {
        assert_eq!(explain(&case(name), "b", &[])["reason"], reason, "{name}");
    }
    assert_eq!(explain(&case("average-over-a-long-window"), "b", &[])["state"], "BOOKED");
    let overflown = explain(&case("other-begins-one-window-later"), "today", &[]);
    assert_eq!(overflown["reason"], "reservation-average");
    assert!(overflown["summary"].as_str().unwrap().contains("overflows"));
}

#[test]
fn an_application_is_told_of_its_window() {
    assert_eq!(explain(&case("submitted-early"), "a", &[])["reason"], "reservation-not-active");
    assert_eq!(explain(&case("placed-late"), "a", &[])["reason"], "reservation-window");
    let lost = explain(&case("refresh-loses-the-queue"), "late", &[]);
    assert!(lost["summary"].as_str().unwrap().contains("a refresh made Hadoop lose"), "{lost}");
}

#[test]
fn the_fixtures_application_needs_a_refresh() {
    let answer = explain("fixtures/reservations/night.yaml", "invoices", &[]);
    assert_eq!(answer["reason"], "reservation-unsized");
    assert!(answer["remedies"][0].to_string().contains("refreshQueues"));
}

#[test]
fn show_says_what_can_be_booked() {
    let shown = run(&["show", "fixtures/reservations", "--nodes", "4x16g:8", "--queue", "nightly", "--format", "json"]);
    let bookable = &shown.json()["queues"][0]["bookable"];
    assert_eq!(bookable["total"], json!({ "memory": 32768, "vcores": 16 }));
    assert_eq!([&bookable["user_peak"]["memory"], &bookable["user_average"]["memory"]], [16384, 6553]);
    assert!(run(&["show", "fixtures/reservations"]).words().contains("nightly (reservable)"));
}
