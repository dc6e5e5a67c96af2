//! What honest programs do works in the sandbox as it does outside, and opens nothing.

use std::fs;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::{SocketAddr, UnixListener};

use super::languages::loose;
use super::{assert_refused, assert_worked, mode, submit};
use crate::harness::{Lab, assert_has, cheater, lacks_sandbox, puppet};

const PROCESSES: &str = "--sandbox --a subprocesses=true";

/// Checks that the Python starter plays after `deed`, both under `flags` and with no sandbox.
#[track_caller]
fn python_can(deed: &str, flags: &str) {
    let deed = deed.replace('\n', "\n    ");
    let lab = loose(
        "python",
        "bot.py",
        &format!("import os, sys, time\nif __name__ == '__main__':\n    {deed}"),
    );
    for flags in [flags, ""] {
        lab.game("bot.py", flags, "connected");
    }
}

#[test]
#[ignore = "needs python3"]
fn files_can_be_copied_with_their_metadata_and_moved_in_the_scratch_folder() {
    python_can(
        "import shutil, tempfile\n\
         top = tempfile.mkdtemp()\n\
         os.mkdir(top + '/a')\n\
         shutil.copy(__file__, top + '/a')\n\
         copy = shutil.copy2(__file__, top + '/a/kept')\n\
         assert os.stat(copy).st_mtime_ns == os.stat(__file__).st_mtime_ns\n\
         os.chmod(copy, 0o751)\n\
         assert os.stat(copy).st_mode & 0o777 == 0o751\n\
         os.fchmod(os.open(copy, os.O_RDONLY), 0o640)\n\
         assert os.stat(copy).st_mode & 0o777 == 0o640\n\
         os.posix_fallocate(os.open(copy, os.O_RDWR), 0, 1 << 16)\n\
         shutil.copytree(top + '/a', top + '/b')\n\
         os.rename(copy, top + '/b/moved')\n\
         os.link(top + '/b/moved', top + '/linked')\n\
         os.rename(top + '/b', top + '/a/b')\n\
         shutil.rmtree(top)\n\
         import ctypes\n\
         assert ctypes.CDLL(None).tmpfile()",
        "--sandbox",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_program_has_a_user_name_its_streams_and_the_cores_that_it_asks_for_again() {
    python_can(
        "import getpass\n\
         assert getpass.getuser()\n\
         open('/dev/stderr', 'w').close()\n\
         assert open('/dev/zero', 'rb').read(2) == bytes(2)\n\
         os.sched_setaffinity(0, os.sched_getaffinity(0))",
        "--sandbox",
    );
}

#[test]
#[ignore = "needs python3"]
fn every_way_of_multiprocessing_works_and_a_busy_pool_can_be_left() {
    python_can(
        "import multiprocessing\n\
         for method in 'fork', 'spawn', 'forkserver':\n    \
             context = multiprocessing.get_context(method)\n    \
             with context.Pool(2) as pool:\n        \
                 assert pool.map(abs, [-1]) == [1]\n        \
                 pool.apply_async(time.sleep, [600])\n        \
                 time.sleep(0.2)\n    \
             with context.Manager() as manager:\n        \
                 assert manager.dict(a=1)['a'] == 1",
        PROCESSES,
    );
}

#[test]
#[ignore = "needs python3"]
fn a_child_can_be_signalled_and_can_signal_itself() {
    python_can(
        "import signal, subprocess\n\
         child = subprocess.Popen(['sleep', '600'])\n\
         child.terminate()\n\
         assert child.wait() == -signal.SIGTERM\n\
         assert subprocess.call([sys.executable, '-c', 'import os; os.abort()']) == -signal.SIGABRT",
        PROCESSES,
    );
}

#[test]
#[ignore = "needs cargo"]
fn cargo_builds_a_library_and_runs_a_build_script() {
    let lab = Lab::new();
    lab.run("new rust bot").exits(0);
    lab.write("bot/src/lib.rs", "pub fn unused() {}");
    lab.write("bot/build.rs", "fn main() {}");
    lab.game("bot", "--sandbox", "connected");
}

#[test]
fn metadata_outside_cannot_be_changed_through_a_link_in_the_scratch_folder() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    submit(
        &lab,
        "alice",
        &[
            "write $TMPDIR/own",
            "chmod $TMPDIR/own",
            "await gate",
            "chmod $TMPDIR/link",
            "chmod $TMPDIR/up/book",
        ],
    );
    lab.write("alice/book", "a1");
    let before = mode(&lab, "alice/book");
    let running = lab.start(&mut lab.game_command("alice ./puppet", "--sandbox"));
    let find = || {
        lab.path("tmp")
            .read_dir()
            .unwrap()
            .flatten()
            .map(|e| e.path())
            .find(|path| path.join("own").exists())
    };
    crate::harness::wait_until("alice has written", || find().is_some());
    symlink(lab.path("alice/book"), find().unwrap().join("link")).unwrap();
    symlink(lab.path("alice"), find().unwrap().join("up")).unwrap();
    lab.write("alice/gate", "");
    running.finish().exits(0);
    assert_worked(&lab.log(0, "x"), &["chmod $TMPDIR/own"]);
    assert_refused(&lab.log(0, "x"), &["chmod $TMPDIR/link", "chmod $TMPDIR/up/book"]);
    assert_eq!(mode(&lab, "alice/book"), before);
}

#[test]
fn an_engine_with_processes_reaches_no_socket_outside() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let name = lab.path("abstract").display().to_string();
    let by_path = UnixListener::bind(lab.path("socket")).unwrap();
    fs::set_permissions(lab.path("socket"), std::os::unix::fs::PermissionsExt::from_mode(0o777))
        .unwrap();
    let by_name = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let attempts = ["unix socket", &format!("abstract {name}")];
    for (flags, reaches) in [(PROCESSES, false), ("", true)] {
        lab.attempts(&attempts, flags);
        for listener in [&by_path, &by_name] {
            listener.set_nonblocking(true).unwrap();
            assert_eq!(listener.accept().is_ok(), reaches, "{flags}");
        }
    }
}

#[test]
fn an_argument_may_name_a_stream_or_a_private_folder() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.install(lab.path("puppet"), "bot/puppet");
    lab.write("bot/run.sh", "exec ./puppet");
    lab.write("bot/engine.toml", "run = 'sh run.sh /dev/stderr /dev/fd/1 /sys/kernel/debug /root'");
    lab.game("bot", "--sandbox", "connected");
}

#[test]
fn any_fault_that_follows_a_refusal_names_the_grant() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("book", "a1");
    let flags = "--sandbox --a move_time=300ms";
    for (step, reason) in [
        ("turn:hang", "timeout"),
        (r#"turn:say={"type":"move","id":$id,"move":"z9"}"#, "illegal_move"),
    ] {
        lab.game(&cheater(&["read book"], &[step]), flags, reason);
        assert_has(&lab.records()[0]["faults"].to_string(), "read=PATH");
        lab.game(&puppet(&[step]), flags, reason);
        assert!(!lab.records()[0]["faults"].to_string().contains("sandbox"));
    }
}

#[test]
#[ignore = "needs numpy and PyTorch: .ci/slow installs them"]
fn science_numpy_and_pytorch_play() {
    python_can("import numpy\nassert numpy.linalg.inv(numpy.eye(200)).sum() == 200", "--sandbox");
    python_can(
        "import tempfile, torch\n\
         net = torch.nn.Sequential(torch.nn.Linear(9, 32), torch.nn.ReLU(), torch.nn.Linear(32, 9))\n\
         net(torch.ones(4, 9)).sum().backward()\n\
         torch.optim.SGD(net.parameters(), lr=0.1).step()\n\
         weights = tempfile.mktemp()\n\
         torch.save(net.state_dict(), weights)\n\
         net.load_state_dict(torch.load(weights))",
        "--sandbox --memory 1GB",
    );
}
