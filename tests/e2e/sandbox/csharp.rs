//! C#, in the shapes that it is handed in, built with no network.

use std::fs;

use crate::harness::{Lab, assert_has};

const TIGHT: &str = "--sandbox --memory 256MB";

/// A lab with the starter's sources in `folder`, and nothing that says how to build them.
fn sources(folder: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("new csharp '{folder}'")).exits(0);
    for name in ["engine.toml", "Bot.csproj"] {
        fs::remove_file(lab.path(folder).join(name)).unwrap();
    }
    lab
}

fn project(kind: &str, more: &str) -> String {
    format!(
        "\u{feff}<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><OutputType>{kind}</OutputType>\r\n\
         <TargetFramework>net6.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>\
         <PublishAot>true</PublishAot></PropertyGroup><ItemGroup>{more}</ItemGroup></Project>"
    )
}

#[test]
#[ignore = "needs dotnet"]
fn a_folder_of_sources_and_a_loose_file_play() {
    let lab = sources("my bot");
    fs::rename(lab.path("my bot/Bot.cs"), lab.path("my bot/Bot (1) & $more;.cs")).unwrap();
    lab.write("my bot/BotTests.cs", "using Xunit;");
    lab.write("my bot/obj/Debug/Old.cs", "class Bot {}");
    lab.game("'my bot'", TIGHT, "connected");

    let bot = lab.read("my bot/Bot (1) & $more;.cs").replace("using System.Text.Json;", "");
    lab.write("loose.cs", lab.read("my bot/Program.cs") + &bot);
    lab.write("rival.cs", "not C#");
    lab.game("loose.cs", TIGHT, "connected");
}

#[test]
#[ignore = "needs dotnet"]
fn a_solution_for_another_version_plays_and_is_built_once() {
    let lab = sources("bot/App");
    let bot = lab.read("bot/App/Bot.cs").replace("class Bot", "public class Bot");
    fs::remove_file(lab.path("bot/App/Bot.cs")).unwrap();
    lab.write("bot/Engine/Bot.cs", bot);
    lab.write("bot/Engine/Engine.csproj", project("Library", ""));
    let reference = r#"<ProjectReference Include="..\Engine\Engine.csproj" />"#;
    lab.write("bot/App/App.csproj", project("Exe", reference));
    lab.write("bot/App/obj/Debug/App.AssemblyInfo.cs", "left by Visual Studio");
    lab.write("bot/App.Tests/App.Tests.csproj", project("Exe", "broken"));
    assert_has(&lab.game("bot", TIGHT, "connected").stderr, "Building");
    assert!(!lab.game("bot", "", "connected").stderr.contains("Building"));
}

#[test]
#[ignore = "needs dotnet"]
fn a_launcher_plays_and_a_full_heap_and_an_exception_are_explained() {
    let lab = Lab::new();
    lab.run("new csharp bot").exits(0);
    let mistakes = r#"if (args is ["throw"]) throw new Exception("oops");
        for (var all = new List<long[]>(); args is ["hog"];) all.Add(new long[1 << 17]);
        Bot? bot"#;
    lab.write("bot/Program.cs", lab.read("bot/Program.cs").replace("Bot? bot", mistakes));
    lab.write("bot/engine.toml", "build = 'dotnet build -o bin'\nrun = './bin/Bot'");
    lab.game("bot", TIGHT, "connected");
    lab.game("'dotnet bot/bin/Bot.dll hog'", TIGHT, "memory_limit");
    let output = lab.game("'dotnet bot/bin/Bot.dll throw'", TIGHT, "crash");
    assert_has(&(output.stdout + &output.stderr), "uncaught exception");
}

#[test]
#[ignore = "needs dotnet"]
fn a_build_of_dotnet_cannot_read_the_variables_or_files_of_other_processes() {
    let lab = sources("bot");
    let parent = std::process::id();
    let peeks = format!(
        "cd /proc/{parent} && (cat environ || cat cwd/Cargo.toml || cat /proc/{parent}/cmdline)"
    );
    lab.write("bot/engine.toml", format!("build = '{peeks}'\nrun = 'dotnet none.dll'"));
    lab.refuses(
        "hex bot ./puppet --sandbox",
        &["environ: Permission", "Cargo.toml: Permission", "cmdline: Permission"],
    );
}
