//! A failed pull gives no verdict, unless the scenario is about it.

use crate::support::run;

#[test]
fn a_failed_pull_is_an_error_unless_the_scenario_names_it() {
    run(&["unpulled.yaml"]).exited(3).assert_reasons(&[(
        "needs-the-program",
        "error",
        "pod/app cannot pull the image registry.kubelore.test/absent",
    )]);
    run(&["unpulled-on-purpose.yaml"]).exited(1).assert_reasons(&[(
        "is-about-the-pull",
        "failed",
        "running(pod)",
    )]);
}
