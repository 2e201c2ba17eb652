use super::*;

fn check(schema: Value, value: Value) -> Result<Value, String> {
    let parameters = json!({"properties": {"x": schema}, "required": ["x"], "$defs": {"id": {"type": "integer"}}});
    Tool::new("f", "", parameters).unwrap().check(json!({"x": value}), &contains).map_err(|error| error.to_string())
}

#[test]
fn each_keyword_accepts_and_refuses_with_a_reason() {
    let rows = json!([
        [{"type": "integer"}, 2.0, 2.5, "x must be of type \"integer\", not number"],
        [{"type": "number"}, 3, "3", "not string"],
        [{"type": ["string", "null"]}, null, 1, "[\"string\",\"null\"]"],
        [{"enum": ["a", 1]}, 1.0, "b", "one of [\"a\",1]"],
        [{"const": true}, true, false, "must be true"],
        [{"minimum": 1}, 1, 0, "at least 1"],
        [{"maximum": 1}, 1, 2, "at most 1"],
        [{"exclusiveMinimum": 1}, 2, 1, "more than 1"],
        [{"exclusiveMaximum": 1}, 0, 1, "less than 1"],
        [{"multipleOf": 0.1}, 0.3, 0.35, "a multiple of 0.1"],
        [{"maxLength": 1}, "😀", "ab", "length of at most 1"],
        [{"minItems": 1}, [1], [], "length of at least 1"],
        [{"uniqueItems": true}, [1, 2], [1, 2, 1], "free of repeats"],
        [{"pattern": "b"}, "abc", "x", "a match for /b/"],
        [{"items": {"$ref": "#/$defs/id"}}, [1], [1, "a"], "x[1] must be of type"],
        [{"prefixItems": [{"type": "string"}], "items": false}, ["a"], ["a", 1], "x[1] must be left out"],
        [{"required": ["y"]}, {"y": 1}, {}, "x.y is required"],
        [{"additionalProperties": false, "patternProperties": {"a": {}}}, {"ab": 1}, {"z": 1}, "x.z must be left out"],
        [{"anyOf": [{"type": "string"}, {"minimum": 5}]}, 5, 4, ", or x must be at least 5"],
        [{"oneOf": [{"minimum": 1}, {"minimum": 5}]}, 2, 6, "exactly one"],
        [{"allOf": [{"minimum": 1}, {"maximum": 5}]}, 2, 6, "at most 5"],
        [{"not": {"const": 1}}, 2, 1, "anything but"]
    ]);
    for row in rows.as_array().unwrap() {
        assert_eq!(check(row[0].clone(), row[1].clone()), Ok(json!({"x": row[1]})), "{row}");
        let error = check(row[0].clone(), row[2].clone()).unwrap_err();
        assert!(error.contains(row[3].as_str().unwrap()), "{row}: {error}");
    }
}

#[test]
fn keys_are_respelled_and_optional_nulls_dropped() {
    let schema =
        json!({"properties": {"caseId": {"type": "integer"}, "note": {"type": "string"}}, "required": ["caseId"]});
    assert_eq!(check(schema.clone(), json!({"case_id": 4, "note": null})), Ok(json!({"x": {"caseId": 4}})));
    assert_eq!(check(schema.clone(), json!({"caseId": 4, "case_id": 5})), Ok(json!({"x": {"caseId": 4}})));
    assert!(check(schema, json!({"caseId": null})).unwrap_err().starts_with("x.caseId is required"));
}

#[test]
fn a_schema_that_refers_to_itself_for_ever_is_an_error() {
    let endless = json!({"anyOf": [{"$ref": "#/properties/x"}, {"$ref": "#/properties/x"}]});
    assert!(check(endless, json!(1)).unwrap_err().to_string().contains("too deeply nested"));
}

#[test]
fn a_bad_tool_is_refused_when_it_is_made() {
    for name in ["", "a b", "天气", "chat", &"a".repeat(65)] {
        assert!(Tool::new(name, "", json!({})).unwrap_err().to_string().contains("name"), "{name}");
    }
    let schemas = json!([
        null, true, {"type": "string"}, {"required": "a"}, {"properties": {"a": {"type": "text"}}}, {"properties": {"a": 1}},
        {"properties": {"a": {"$ref": "#/missing"}}}, {"anyOf": {}}, {"properties": {"a": {"minimum": "1"}}}
    ]);
    for schema in schemas.as_array().unwrap() {
        assert!(Tool::new("f", "", schema.clone()).unwrap_err().to_string().contains("parameters of f"), "{schema}");
    }
}
