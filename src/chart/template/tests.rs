use super::{How, Wanted, uses_in};

/// Each as `key how`, without the tests.
fn read(template: &str) -> Vec<String> {
    let uses = uses_in(template).into_iter().filter(|found| found.how != How::Tested);
    uses.map(|found| format!("{} {:?}", found.key.join("."), found.how)).collect()
}

/// Those of the last use.
fn conditions(template: &str) -> Vec<(String, Wanted)> {
    let last = uses_in(template).pop().unwrap();
    last.conditions.iter().map(|condition| (condition.key.join("."), condition.wanted.clone())).collect()
}

#[test]
fn values_are_followed_through_with_range_and_variables() {
    let template = "{{ with .Values.a }}{{ .b | quote }}{{ range $k, $v := .c }}{{ $v.d }}{{ $k }}{{ end }}\
                    {{ else }}{{ .e }}{{ end }}{{ $f := $.Values.f }}{{ toYaml ($f.g).h | nindent 2 }}";
    assert_eq!(
        read(template),
        ["a.b Printed", "a.c Ranged { has_keys: true }", "a.c.*.d Printed", "f.g.h Serialized"]
    );
}

#[test]
fn a_variable_of_an_inner_block_ends_with_it() {
    let template = "{{ $x := .Values.a }}{{ if 1 }}{{ $x := .Values.b }}{{ end }}{{ $x.c }}";
    assert_eq!(read(template), ["a.c Printed"]);
}

#[test]
fn comments_and_texts_hold_no_use() {
    assert_eq!(read("{{/* {{ .Values.a }} */}}{{ \"}} .Values.b\" }}{{ `{{ .Values.c }}` }}"), [""; 0]);
}

#[test]
fn a_key_that_is_computed_takes_the_whole_map() {
    assert_eq!(read(r#"{{ index .Values "a-b" "c" }}"#), ["a-b.c Printed"]);
    assert_eq!(read("{{ index .Values.a $name }}"), ["a Passed", "a.* Printed"]);
}

#[test]
fn the_slips_of_default_are_marked() {
    assert_eq!(read(r#"{{ default .Values.a "x" }}"#), ["a Fallback", "a Printed"]);
    assert_eq!(read(r#"{{ .Values.a | default "x" }}"#), ["a Printed"]);
    assert_eq!(read("{{ .Values.a | default true }}"), ["a TrueByDefault", "a Printed"]);
}

#[test]
fn a_branch_needs_its_own_condition_and_none_of_the_earlier_ones() {
    let template = r#"{{ if .Values.a }}{{ else if and (not .Values.b) (eq .Values.c "x") }}{{ .Values.d }}"#;
    let expected = [("a", Wanted::Unset), ("b", Wanted::Unset), ("c", Wanted::Text("x".to_owned()))];
    assert_eq!(conditions(template), expected.map(|(key, wanted)| (key.to_owned(), wanted)));
    assert_eq!(conditions("{{ if .Values.a }}{{ end }}{{ .Values.d }}"), []);
}

#[test]
fn a_use_knows_its_line_and_the_field_that_it_fills() {
    let found =
        uses_in("a: 1\ntolerations:\n  {{- with .Values.b }}\n  {{ toYaml . }}{{ end }}").pop().unwrap();
    assert_eq!((found.line, found.field.as_deref(), found.is_inline), (4, Some("tolerations"), false));
}

#[test]
fn endless_brackets_and_pipes_overflow_no_stack() {
    let template = format!("{{{{ {} .Values.a {} }}}}", "(".repeat(50_000), "| f".repeat(50_000));
    assert_eq!(read(&template), ["a Passed"]);
}
