//! Kotlin, loose and in a folder with Java.

use crate::harness::{Lab, assert_has};

const MAIN: &str = r#"
fun main() {
    for (line in generateSequence(::readLine)) {
        if ("\"type\":\"start\"" in line) println("""{"type":"ready"}""")
        if ("\"type\":\"turn\"" !in line) continue
        val id = Regex("\"id\":(\\d+)").find(line)!!.groupValues[1]
        println("""{"type":"move","id":$id,"move":"${first(line)}"}""")
    }
}
"#;

#[test]
#[ignore = "needs kotlinc"]
fn a_loose_file_plays_and_gets_advice_in_kotlin() {
    let lab = Lab::new();
    let first = r#"fun first(line: String) =
        line.substringAfter("\"legal\":[\"").take(2).also { if (System.getenv("CHAT") != null) println("hm") }"#;
    lab.write("my-bot.kt", format!("{MAIN}{first}"));
    lab.game("my-bot.kt", "--sandbox --memory 256MB", "connected");
    let output = lab.run("check hex my-bot.kt --set size=3 --move-time 30s --a env.CHAT=1");
    assert_has(&output.stdout, "In Kotlin, ");
}

#[test]
#[ignore = "needs kotlinc"]
fn a_package_of_kotlin_and_java_plays() {
    let lab = Lab::new();
    lab.write("bot/src/main/kotlin/Main.kt", format!("package hex.ai\n{MAIN}"));
    lab.write(
        "bot/src/main/kotlin/Search.kt",
        "package hex.ai\nfun first(s: String) = Moves.of(s)",
    );
    let java = r#"package hex.ai; public class Moves {
        public static String of(String s) { return s.split("\"legal\":..")[1].substring(0, 2); } }"#;
    lab.write("bot/src/main/java/Moves.java", java);
    lab.write("bot/src/test/kotlin/MainTest.kt", "import org.junit.Test");
    lab.game("bot", "--sandbox --memory 256MB", "connected");
}
