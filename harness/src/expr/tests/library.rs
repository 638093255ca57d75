//! Kubernetes' library gives what Kubernetes documents.

use serde_json::json;

use super::{assert_values, compiled, evaluate, scope};
use crate::expr::{EvalError, Shape, Shapes, library};

#[test]
fn lists() {
    assert_values(
        r#"[[4, 5].sum(), [1.5, 2.0].sum(), [1u, 2u].sum(), [].sum()] => [9, 3.5, 3, 0]
        [duration('1m'), duration('1s')].sum() == duration('61s') => true
        ['250m', '1', '750m'].map(q, quantity(q)).sum() == quantity('2') => true
        [[2, 1, 3].min(), [2, 3, 1].max(), ['b', 'a'].min(), [1, 2.5].max(), [7].min()] => [1, 3, "a", 2.5, 7]
        [quantity('1Gi'), quantity('512Mi')].min() == quantity('512Mi') => true
        ['1.9.0', '1.10.0'].map(v, semver(v)).max() => "1.10.0"
        [[].isSorted(), [1].isSorted(), [1, 2, 2].isSorted(), [1, 3, 2].isSorted()] => [true, true, true, false]
        [[5, 6, 6].indexOf(6), [5, 6, 6].lastIndexOf(6), [5].indexOf(7), [].lastIndexOf(1)] => [1, 2, -1, -1]
        [pods.indexOf(pods[1]), 'abab'.indexOf('b'), 'abab'.lastIndexOf('b')] => [1, 1, 3]
        [[1, 2].includes(2), [1].includes(2), 'ab'.includes('ab'), 'ab'.includes('a')] => [true, false, true, false]
        [[4, 5].first().value(), [4, 5].last().value(), [].first().hasValue()] => [4, 5, false]
        pods.last().value().metadata.name => "c"
        [[optional.of(1), optional.none()].unwrapOpt(), optional.unwrap([web.?kind, web.?no])] => [[1], ["Deployment"]]
        [[1, [2, [3]]].flatten(), lists.range(4).slice(1, 3).reverse(), [2, 1, 2].distinct().sort()] => [[1, 2, [3]], [2, 1], [1, 2]]"#,
    );
}

#[test]
fn patterns_differ_from_those_of_kubernetes_as_the_manual_says() {
    for pattern in [r"\Qa.b\E", "a{", "[[a]"] {
        let refusal = evaluate(&format!("'a'.find(r'{pattern}')")).unwrap_err().to_string();
        assert!(refusal.contains("no regular expression"), "{pattern}: {refusal}");
    }
    assert_values(r#"['a&b'.findAll('[ab&&bc]'), 'a{['.findAll(r'a\{[\[]')] => [["b"], ["a{["]]"#);
}

#[test]
fn sets() {
    assert_values(
        "[sets.contains([1, 2, 3], [3, 1]), sets.contains([1], [1, 2]), sets.contains([], [])] => [true, false, true]
        [sets.equivalent([1, 2], [2u, 1.0, 1]), sets.equivalent([1, 2], [1]), sets.equivalent([1], [1, 2])] => [true, false, false]
        [sets.intersects([1, 2], [2, 3]), sets.intersects([1], [2]), sets.intersects([1], [])] => [true, false, false]
        sets.contains(pods, [pods[2]]) => true",
    );
}

#[test]
fn text() {
    assert_values(
        r#"['pod 12 of 34'.find('[0-9]+'), 'pod'.find('[0-9]+')] => ["12", ""]
        [-1, 0, 1, 5].map(n, '12 of 34'.findAll('[0-9]+', n)) => [["12", "34"], [], ["12"], ["12", "34"]]
        ['a1b2'.findAll('[a-z]'), 'a'.findAll('b')] => [["a", "b"], []]
        jsonpatch.escapeKey('example.com/a~b') => "example.com~1a~0b"
        ['Ab'.charAt(1), '%s=%d'.format(['n', 2]), strings.quote('a'), 'a,b,c'.split(',', 2)] => ["b", "n=2", "\"a\"", ["a", "b,c"]]
        yaml.decode('a: [1, 2.5, x, null]\nmode: 0644\nb: yes\nc: "1"\n7: d') => {"a": [1, 2.5, "x", null], "mode": 420, "b": true, "c": "1", "7": "d"}
        [yaml.decode(b'---\nn1: 1').n1 + 1, yaml.decode(''), yaml.decode('{"a": 1}')] => [2, null, {"a": 1}]
        sign(quantity('-5m')) => -1"#,
    );
}

#[test]
fn urls() {
    for (text, parts) in [
        (
            "HTTPS://me:pw@Shop.test:443/a/../b?q=1#top",
            ["https", "Shop.test:443", "Shop.test", "443", "/a/../b"],
        ),
        ("http://shop.test", ["http", "shop.test", "shop.test", "", ""]),
        ("http://[fd00::1]:80/", ["http", "[fd00::1]:80", "fd00::1", "80", "/"]),
        ("http://[fd00::1]/", ["http", "[fd00::1]", "fd00::1", "", "/"]),
        ("/two words/é", ["", "", "", "", "/two%20words/%C3%A9"]),
        ("/a%2Fb", ["", "", "", "", "/a%2Fb"]),
        ("//shop.test/a", ["", "shop.test", "shop.test", "", "/a"]),
        ("mailto:me@shop.test", ["mailto", "", "", "", ""]),
    ] {
        let all = "[u.getScheme(), u.getHost(), u.getHostname(), u.getPort(), u.getEscapedPath()]";
        assert_eq!(evaluate(&format!("cel.bind(u, url('{text}'), {all})")), Ok(json!(parts)), "{text}");
    }
    assert_values(
        r#"url('/?a=1&b=x+y&a=%32&c&d=1;e=2&f=%#g').getQuery() => {"a": ["1", "2"], "b": ["x y"], "c": [""]}
        [url('/a?').getQuery(), url('/a').getQuery()] => [{}, {}]
        ['https://shop.test/', '/a', '', '../a', 'shop.test', 'https://a:b:c/', 'http://a b/', '/%zz', 'http://[x]/'].filter(t, isURL(t)) => ["https://shop.test/", "/a"]
        [url('HTTP://a/b c') == url('http://a/b%20c'), url('http://a') == url('http://a/')] => [true, false]"#,
    );
}

#[test]
fn addresses_and_networks() {
    const ADDRESSES: &str = "0.0.0.0 :: 127.0.0.9 ::1 224.0.0.9 224.0.1.9 ff02::9 ff05::9 169.254.0.9 fe80::9 \
        255.255.255.255 10.0.0.9 fd00::9";
    for (method, addresses) in [
        ("isUnspecified", "0.0.0.0 ::"),
        ("isLoopback", "127.0.0.9 ::1"),
        ("isLinkLocalMulticast", "224.0.0.9 ff02::9"),
        ("isLinkLocalUnicast", "169.254.0.9 fe80::9"),
        ("isGlobalUnicast", "10.0.0.9 fd00::9"),
    ] {
        let text = format!("'{ADDRESSES}'.split(' ').filter(a, ip(a).{method}()).join(' ')");
        assert_eq!(evaluate(&text), Ok(json!(addresses)), "{method}");
    }
    assert_values(
        r#"[ip('10.0.0.1').family(), ip('::1').family(), ip('FD00:0::1') == ip('fd00::1')] => [4, 6, true]
        ['10.0.0.1', '10.0.0.256', '10.0.0.01', '::ffff:10.0.0.1', 'fe80::1%eth0', '10.0.0.0/8'].filter(t, isIP(t)) => ["10.0.0.1"]
        ['10.0.0.1', 'fd00::a', 'FD00::A', 'fd00:0::a'].map(t, ip.isCanonical(t)) => [true, true, false, false]
        ['10.0.0.1/8', '::/0', '10.0.0.0', '10.0.0.0/33', '10.0.0.0/08', '10.0.0.0/+8', '::/129'].filter(t, isCIDR(t)) => ["10.0.0.1/8", "::/0"]
        ['10.1.255.255', ip('10.1.0.0'), '10.2.0.0', '::1'].map(a, cidr('10.1.0.7/16').containsIP(a)) => [true, true, false, false]
        ['10.1.2.0/24', cidr('10.1.0.0/16'), '10.0.0.0/8', '10.2.0.0/24'].map(n, cidr('10.1.0.0/16').containsCIDR(n)) => [true, true, false, false]
        cel.bind(n, cidr('10.1.2.3/16'), [n.ip(), n.masked(), n.prefixLength(), n == n.masked()]) => ["10.1.2.3", "10.1.0.0/16", 16, false]"#,
    );
}

#[test]
fn versions() {
    assert_values(
        r#"cel.bind(v, semver('1.34.3-rc.1'), [v.major(), v.minor(), v.patch()]) => [1, 34, 3]
        ['v1.34.3+k3s1', '1.2', 'v1', '01.00.03', '1.2.00-a'].map(t, semver(t, true)) => ["1.34.3+k3s1", "1.2.0", "1.0.0", "1.0.3", "1.2.0-a"]
        ['1.2.3', 'v1.2.3', '1.2', '1.02.3', ''].map(t, isSemver(t)) => [true, false, false, false, false]
        [isSemver('v1.2', true), isSemver('v1.2', false), isSemver('1.2-rc', true), isSemver('', true)] => [true, false, false, false]
        ['1.9.0', '1.10.0-rc.1', '1.10.0+a', '1.10.1'].map(t, semver(t).compareTo(semver('1.10.0'))) => [-1, -1, 0, 1]
        [semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10')), semver('1.0.0').isGreaterThan(semver('1.0.0'))] => [true, false]
        [semver('1.9.0') < semver('1.10.0'), semver('1.0.0+a') == semver('1.0.0+b')] => [true, true]"#,
    );
}

#[test]
fn formats() {
    let (label, subdomain) = ("a".repeat(64), "a".repeat(254));
    for (format, good, bad) in [
        ("dns1123Label", &["1-a", &label[1..]][..], &["", "A", "a.b", "a-", &label][..]),
        ("dns1123Subdomain", &["a.b-c", &subdomain[1..]], &["a..b", "a_b", &subdomain]),
        ("dns1035Label", &["a-1"], &["1-a"]),
        ("dns1123LabelPrefix", &["web-", "web"], &["-", "Web-"]),
        ("dns1123SubdomainPrefix", &["a.b-", "a.-"], &["a."]),
        ("dns1035LabelPrefix", &["web-"], &["1web-"]),
        ("qualifiedName", &["My_name.1", "example.com/Name"], &["", "/a", "a/", "a/b/c", "Example.com/a"]),
        ("labelValue", &["", "A_b.c"], &["a/b", "_a", &label]),
        ("uri", &["https://shop.test"], &["shop.test"]),
        ("uuid", &["0a1b2c3d-0000-4000-8000-00000000ABCD"], &["0a1b2c3d-0000-4000-8000-00000000ABCDE", "é"]),
        ("byte", &["YQ=="], &["YQ", "!"]),
        ("date", &["2024-02-29"], &["2025-02-29", "2025-1-1"]),
        ("datetime", &["2025-01-31T12:00:00.5+01:00"], &["2025-01-31", "2025-01-31 12:00:00Z"]),
    ] {
        for make in [format!("format.{format}()"), format!("format.named('{format}').value()")] {
            let text = format!("{}.filter(t, !{make}.validate(t).hasValue())", json!([good, bad].concat()));
            assert_eq!(evaluate(&text), Ok(json!(good)), "{make}");
        }
    }
    assert_values(
        r#"[format.named('named').hasValue(), format.uuid().validate('a').value()] => [false, ["must be a UUID"]]"#,
    );
}

#[test]
fn macros_with_two_variables() {
    assert_values(
        r#"[[1, 2].all(i, v, i < v), [1, 1].all(i, v, i < v), {'a': 'b'}.exists(k, v, k + v == 'ab'), [1].exists(i, v, i == v)] => [true, false, true, false]
        [[5, 5].existsOne(i, v, v == 5), [5, 5].exists_one(i, v, i == 1 && v == 5)] => [false, true]
        [[0, 1].exists(i, v, 1 / v == 1), [0, 1].all(i, v, 1 / v == 2)] => [true, false]
        pods[0].metadata.labels.transformList(k, v, k + '=' + v) => ["a=1", "app=web", "b=2"]
        pods.transformList(i, p, ready(p) || i == 2, p.metadata.name) => ["a", "c"]
        [[5, 6].transformMap(i, v, v * 2), {'a': 1, 'b': 2}.transformMap(k, v, v > 1, -v)] => [{"0": 10, "1": 12}, {"b": -2}]
        pods.transformMapEntry(i, p, i > 0, {p.metadata.name: i}) => {"b": 1, "c": 2}
        [[1, 2], [3]].transformList(i, l, l.transformList(j, v, [i, j, v])) => [[[0, 0, 1], [0, 1, 2]], [[1, 0, 3]]]
        [[7]].transformList(i, v, v.transformList(v, i, [v, i])) => [[[0, 7]]]
        [[].transformList(i, v, v), {}.transformMap(k, v, v)] => [[], {}]"#,
    );
}

#[test]
fn a_binding_has_its_scope_and_fails_only_where_it_is_read() {
    assert_values(
        r#"cel.bind(a, 2, cel.bind(b, a + 1, a * b)) => 6
        [cel.bind(web, web.kind, web + '!'), web.kind] => ["Deployment!", "Deployment"]
        cel.bind(n, 5, [1].map(n, n) + [n]) => [1, 5]
        cel.bind(name, gone.metadata.name, gone != null && name == 'a') => false
        cel.bind(a, 1 / 0, cel.bind(b, a, [1].map(a, a))) => [1]"#,
    );
    assert_eq!(evaluate("cel.bind(a, web.no, [a])"), Err(EvalError::Absent("no such key: no".into())));
    let expression = compiled("cel.bind(a, a.x, a.y + b) + l.all(k, v, k == v) + v + yaml.decode(t)");
    let names: Vec<_> = expression.references().iter().map(|it| (&*it.name, it.field.as_deref())).collect();
    assert_eq!(names, [("a", Some("x")), ("b", None), ("l", None), ("v", None), ("t", None)]);
}

#[test]
fn a_variable_may_have_the_name_of_a_function() {
    for name in ["url", "ip", "cidr", "sets", "min", "sum", "semver", "format", "yaml", "cel", "jsonpatch"] {
        let mut scope = scope();
        scope.bind(name, "10.0.0.1".into());
        let text = format!(
            "[{name}.contains('.1'), {name}.size(), ip({name}).family(), sets.contains([{name}], [1])]"
        );
        let value = scope.evaluate(&compiled(&text)).map(|value| value.to_json());
        assert_eq!(value, Ok(json!([true, 8, 4, false])), "{name}");
        scope.bind(name, (&json!({"contains": 1})).into());
        assert_eq!(scope.evaluate(&compiled(&format!("{name}.contains"))).unwrap().to_json(), json!(1));
    }
    assert_eq!(compiled("sets.contains('a')").references()[0].name, "sets");
}

#[test]
fn every_kind_of_value_is_printed_as_its_text() {
    for (text, printed) in [
        ("url('https://me@shop.test:443/a b?c=d#e')", "https://me@shop.test:443/a%20b?c=d#e"),
        ("ip('FD00:0::1')", "fd00::1"),
        ("cidr('10.0.0.1/8')", "10.0.0.1/8"),
        ("semver('1.2.3-a+b')", "1.2.3-a+b"),
        ("quantity('1500m')", "1.5"),
        ("format.uuid()", "uuid"),
    ] {
        let all = format!("[{text}, string({text}), optional.of({text})]");
        assert_eq!(evaluate(&all), Ok(json!([printed, printed, printed])));
    }
}

#[test]
fn bad_input_names_its_cause_and_shows_no_value() {
    let texts = [
        "url(out.stdout)",
        "url('s3cret')",
        "url('http://a:s3cret/')",
        "ip('s3cret')",
        "ip('')",
        "ip('10.0.0.1\\n')",
        "ip('10.0.0.01')",
        "ip('10.0.0.0/8')",
        "ip(1)",
        "'10.0.0.1'.family()",
        "ip('::1') < ip('::2')",
        "cidr('10.0.0.0')",
        "cidr('10.0.0.0/33')",
        "cidr('10.0.0.0/8').containsIP('s3cret')",
        "semver('v1.2.3')",
        "semver('1.2-rc', true)",
        "semver('1.0.0').isLessThan('2.0.0')",
        "'a'.find('s3cret(')",
        "['s3cret'].sum()",
        "[1, 2.5].sum()",
        "[9223372036854775807, 1].sum()",
        "[1, 'a'].max()",
        "[web].min()",
        "[].min()",
        "[1].unwrapOpt()",
        "sets.contains([1], {1: 1})",
        "[1, 1].transformMapEntry(i, v, {v: i})",
        "[1].transformMapEntry(i, v, v)",
        "out.stdout.all(i, c, true)",
        "yaml.decode('a: [s3cret')",
        "yaml.decode('a: s3cret\\na: s3cret')",
        "yaml.decode('a: 1\\n---\\na: 2')",
        "string(web)",
    ];
    let shown = texts.map(|text| {
        let error = format!("{:?}", evaluate(text).unwrap_err());
        assert!(!error.contains("s3cret"), "{error}");
        format!("{text}\n  {error}")
    });
    insta::assert_snapshot!(shown.join("\n"));
}

/// A function without a shape would escape the doubts, and one that the manual lacks would go unused.
#[test]
fn every_function_has_a_shape_and_a_place_in_the_manual() {
    let manual = include_str!("../../../../docs/cel.md");
    for signature in library::signatures() {
        let (name, arguments) = (signature.name(), vec!["[1]"; signature.arity()].join(", "));
        let text = format!("{}{name}({arguments})", if signature.is_method() { "[1]." } else { "" });
        let shape = Shapes::default().infer(&compiled(&text), &mut Vec::new());
        assert_eq!(matches!(shape, Shape::Unknown), name == "yaml.decode", "{text}");
        let word = name.trim_start_matches("format.");
        assert!(
            [name, word]
                .iter()
                .any(|it| manual.contains(&format!("`{it}`")) || manual.contains(&format!("`{it}("))),
            "{name}"
        );
    }
}
