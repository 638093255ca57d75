<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kubelore" tests="1" skipped="0" failures="0" errors="0">
    <testsuite name="kind 1.34.3" tests="1" skipped="0" errors="0" failures="0" time="0.000">
        <testcase name="rollout-status::returns-early" classname="rollout-status" assertions="2" time="9.400">
            <properties>
                <property name="role" value="pitfall"/>
                <property name="measured.outlived by" value="5.1"/>
            </properties>
        </testcase>
    </testsuite>
</testsuites>
