<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kubelore" tests="2" skipped="0" failures="1" errors="0">
    <testsuite name="kubelore check" tests="2" skipped="0" errors="0" failures="1">
        <testcase name="every object was checked" classname="check"/>
        <testcase name="env-order/later: Deployment web in web.yaml" classname="env-order">
            <failure message="`DATABASE_URL` refers to `DATABASE_HOST`, which the container `web` defines further down. The program gets the text `$(DATABASE_HOST)` in place of its value.">web.yaml:17: error: Deployment web [env-order/later]
  `DATABASE_URL` refers to `DATABASE_HOST`, which the container `web` defines further down. The
  program gets the text `$(DATABASE_HOST)` in place of its value.
  fix:  Move `DATABASE_HOST` above `DATABASE_URL`.
  show: kubelore run env-order::defined-later
</failure>
        </testcase>
    </testsuite>
</testsuites>
