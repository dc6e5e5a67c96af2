//! What a ladder's server refuses, and how it works behind a proxy.

use serde_json::json;

use crate::harness::{Lab, assert_has, lacks_sandbox};

#[test]
fn uploads_past_a_limit_are_refused_at_once_and_leave_nothing() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(
        &["ann", "bob"],
        "upload_size = '20KB'\nuploads_per_hour = 2\nupload_space = '30KB'",
    );
    let served = lab.serve_ladder("");
    let [(_, ann), (bob_alias, bob)] = ["ann", "bob"].map(|name| served.student(name));
    let (route, chunks) =
        ("upload?name=a.py", format!("6000\r\n{}\r\n0\r\n\r\n", "x".repeat(0x6000)));
    for (route, headers, body, status, words) in [
        ("upload", "", "x", 400, "upload?name=bot.py"),
        ("upload?name=..%2Fa.py", "", "x", 400, "with no folder"),
        ("upload?name=a%00.py", "", "x", 400, "with no folder"),
        (route, "", "", 400, "is empty"),
        (route, "Content-Type: multipart/form-data; boundary=x\r\n", "x", 415, "--data-binary"),
        (route, "Content-Length: 99999999999\r\n", "", 413, "may have 20 KB"),
        (route, "", &"x".repeat(20 << 20), 413, "may have 20 KB"),
        (route, "Transfer-Encoding: chunked\r\n", &chunks, 413, "may have 20 KB"),
        (route, "Origin: https://elsewhere.example\r\n", "x", 403, "its own pages"),
    ] {
        assert_has(
            &ann.send("POST", route, headers, body.as_bytes()).is(status).to_string(),
            words,
        );
    }
    [&served.public, &served.staff].iter().for_each(|other| drop(other.upload("x").is(403)));
    assert_eq!(lab.path("run/uploads").read_dir().unwrap().count(), 0);

    (0..2).for_each(|_| drop(ann.upload("x").is(200)));
    let third = ann.upload("x");
    assert_has(&third.is(429).to_string(), "2 times an hour");
    assert_has(&third.head, "retry-after: 3");
    // Its copy takes as much again.
    let large = lab.version(&"x".repeat(18 << 10), &[]);
    bob.upload(&large).is(200);
    served.settle();
    assert_has(
        &bob.get(&format!("players/{bob_alias}/checks/1")).to_string(),
        "may take 30 KB in all",
    );
    assert_has(&bob.upload(&large).is(413).to_string(), "may take 30 KB in all");
    assert_eq!(lab.path("run/submissions").read_dir().unwrap().count(), 0);
}

#[test]
fn behind_a_proxy_it_takes_that_name_origin_and_path_and_no_other() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.ladder(&["ann"], "");
    let served = lab.serve_ladder("--url https://cs.example.edu/ai/ladder");
    assert!(lab.read("serve.out").starts_with("https://cs.example.edu/ai/ladder/"));
    let whole = served.student("ann").1;
    let stripped =
        whole.at(&format!("http://host{}", whole.path.strip_prefix("/ai/ladder").unwrap()));
    for (ann, host) in
        [(&whole, "cs.example.edu"), (&stripped, "cs.example.edu"), (&stripped, &*whole.address)]
    {
        let from = |origin: &str| {
            let headers =
                format!("Host: {host}\r\nOrigin: {origin}\r\nContent-Type: application/json\r\n");
            ann.send("POST", "api/choice", &headers, b"{}").status
        };
        assert_eq!(
            ["https://cs.example.edu", "https://example.edu", "null"].map(from),
            [200, 403, 403]
        );
    }
    assert_has(&served.public.fetch("ai/ladder").head, "location: ./ladder/");
    let secret = stripped.path.trim_matches('/');
    assert_has(
        &served.public.fetch(&format!("ai/ladder/{secret}")).head,
        &format!("location: ./{secret}/"),
    );
    assert_eq!(served.public.send("GET", "", "Host: other.example\r\n", b"").status, 403);
    assert_eq!(served.public.post("staff/deadline", json!({})).status, 404);
}

#[test]
fn what_cannot_be_served_safely_is_refused_with_the_fix() {
    let lab = Lab::new();
    lab.ladder(&["ann"], "");
    let good = lab.read("t.toml");
    for (file, flags, words) in [
        (format!("sandbox = false\n{good}"), "--out run", "needs the sandbox"),
        (good.replace("'ladder'", "'round-robin'"), "--out run", "only a ladder can be served"),
        (good.replace("roster = 'roster.csv'", ""), "--out run", "nobody would have a link"),
        (good.clone(), "", "give --out"),
        (good.clone(), "--out run --url cs.example.edu", "give a whole address"),
    ] {
        lab.write("t.toml", file);
        assert_has(&lab.run(&format!("serve t.toml {flags}")).exits(2).stderr, words);
        assert!(!lab.path("run").exists());
    }
}
