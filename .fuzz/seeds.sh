# shellcheck shell=bash
# Where each target of .ci/fuzz begins: inputs from the project's own fixtures and manual, and the
# words that its parsers look for. The parts of an input are divided by form feeds.

GAMES=(chat-noir hex santorini chess antichess)

# sow TARGET FOLDER: fills the folder's `corpus` and `words`.
sow() {
    CORPUS=$2/corpus WORDS=$2/words SOWN=0
    : >"$WORDS"
    "sow_$1"
}

# One input, from stdin.
seed() {
    SOWN=$((SOWN + 1))
    cat >"$CORPUS/seed-$SOWN"
}

# One input for each argument, with its escapes expanded.
seeds() { for text; do seed < <(printf %b "$text"); done; }

# One input for each line of stdin.
seed_lines() { while IFS= read -r line; do seed <<<"$line"; done; }

# The short strings in these Rust files and folders.
words() {
    grep -rohP --include='*.rs' '"[ !#-\[\]-~]{2,40}"' "$@" | sort -u >>"$WORDS"
    printf '"%s"\n' null true false '[]' '{}' '\\u0000' '\xef\xbb\xbf' '\x0d\x0a' '\xc3\xa9' >>"$WORDS"
}

# The lines that the manual shows after this mark.
shown() { sed -n "s/^$1 //p" "${@:2}"; }

arbiter() { cargo run --locked --quiet -- "$@"; }

# The folder of a short run of this game.
played() {
    local run=.fuzz/target/runs/$1
    [[ -d $run ]] || arbiter match "$1" builtin:random builtin:random --seed 1 --move-limit 6 \
        --opening-moves 1 --clock 60s+1s --keep-logs --out "$run" &>/dev/null
    echo "$run"
}

sow_replies() {
    seed_lines < <(shown '<' protocol.md docs/*.md)
    seeds '  File "b.py", line 1\nKeyError: 1' 'Exception in thread "main" A\n\tat B.f\nCaused by: C' \
        'x\n^\n\nError: no\nNode.js v20' 'panic: no\n\ngoroutine 1' "thread 'main' panicked at b:\nno" \
        'f: bad syntax\n  context...:' "terminate called after throwing an instance of 'e'"
    words protocol/src arbiter/src/engine/{mistake,trace}.rs
}

sow_requests() {
    seed_lines < <(shown '>' protocol.md)
    seeds '{"type":"turn","id":1,"ply":2,"played":["a1","b2"],"limit_ms":10,"budget_ms":9}\n'
    words protocol/src
}

sow_rules() {
    local position='{"type":"position","state":{},"to_move":"first","legal":["a1"],"picture":'
    seed_lines < <(shown '<' docs/rules-programs.md)
    seed_lines < <(sed -n "s/^{\"shape\".*/$position&}/p" docs/rules-programs.md)
    seeds "$position"'{"shape":"hexagon","cells":[{"name":"a","column":0,"row":0,"height":2},
        {"name":"b","column":1,"row":1}],"edges":[{"side":"top","seat":0,"symbol":"x"}],
        "labels":[{"text":"1","side":"left","at":0}],"legend":"x"}}'
    words arbiter/src/rules games/src/picture.rs
}

# The starts in the games' test data, each with the first moves that were played from it.
positions() {
    jq -r '[.game, (.options | tojson), (.start | '"$1"'), ((.moves // ["a1"])[:4] | join("\\n"))]
        | join("\\f")' games/tests/data/*.jsonl
}

sow_states() {
    mapfile -t all < <(positions tojson)
    seeds "${all[@]}" 'hex\f{"size":3,"swap":true}\f\f(1 2)\nswap'
    words games/src
}

sow_fen() {
    mapfile -t all < <(positions '.fen // empty' | grep chess)
    seeds "${all[@]}" 'chess\f\f4k3/8/8/3pP3/8/8/8/R3K2R w KQ d6 bm O-O; id "x";\fe5d6\ne8d8\nO-O'
    words games/src/chess games/src/antichess.rs
}

sow_bundled() {
    for game in "${GAMES[@]}"; do
        seed < <(shown '>' "$(played "$game")"/logs/1-*/seat1.transcript)
    done
    words protocol/src/request.rs games/src
}

sow_bridges() {
    local options='option name Hash type spin default 1 min 1 max 64\noption name S type combo var a'
    seeds "id name x\n$options\nuciok\nreadyok\nreadyok\ninfo depth 2 multipv 1 score cp 3 nodes 9 pv e2e4
        bestmove e2e4\ninfo score mate -2 lowerbound string x\nbestmove (none)\n" \
        "= x\n\n= 1\n\n= param_game\nparam_mohex\ntime_left\n\nScore 0.7\nSequence a1 b2\nGamesPlayed 9
        $(printf '=\\n\\n%.0s' {1..5})= a1\n\n$(printf '= b2\\n\\n%.0s' {1..6})? no\n\n"
    words engines/src/bridge
}

sow_conversation() {
    sow_replies
    for text in a1 e2e4 1a a1-b2 '(0,0)'; do
        seeds '{"type":"ready"}\n{"type":"move","id":1,"move":"'"$text"'"}\n'{'',' ','  '}
    done
    words arbiter/src/engine
}

sow_flags() {
    seeds 250ms '1m 1.5s' 60s+1s 40/5m+1s 10,8,40 Hash=16 none 512MB 1.5GiB 4 3/10 -1,5.5 c6 true 'alphabeta --depth 4' \
        2026-03-02T17:00:00+01:00 https://cs.example.edu:8443/ai/ \
        'uci:./engine option.Hash=16' '--from run:1:14' "--set size=2 --start '{\"board\":[\"..\",\"..\"]}'"
    words arbiter/src/config/{duration,limits}.rs engines/src/builtin.rs
}

sow_openings() {
    mapfile -t all < <(jq -r '.game + "\\f" + ({start, moves: (.moves // [])[:2]} | tojson)' \
        games/tests/data/perft.jsonl)
    seeds "${all[@]}" 'hex\f# c\r\na1, b2\n["c3"]' 'hex\f\xff\xfea\x001\x00' \
        'chess\f1. e2e4 e7e5 # x\n4k3/8/8/8/8/8/8/R3K3 w Q - id "x";' \
        'chess\f[Event "?"]\n\n1. e4 {a} e5!? (1... c5 ; b\n) 2. Nf3 -- *\n[FEN "4k3/P7/8/8/8/8/8/R3K3 w Q - 0 1"] 0-0-0 Kf7 a8=Q'
    seed < <(printf 'hex\f' && gzip <<<a1)
    words arbiter/src/config/openings.rs games/src/chess/pgn.rs
}

sow_tournament() {
    for file in tests/fixtures/every-key/*.toml examples/class/class.toml examples/ladder/*.toml; do seed <"$file"; done
    seeds 'game = "hex"\nroster = "roster.csv"\nsubmissions = "."\fName,ID,Group\n"Lee, Ann",01,Red'
    words arbiter/src/config/tournament arbiter/src/config/{settings,limits}.rs
}

sow_gradebook() {
    seeds 'Student,ID,Section,Bot (1)\r\n  Points Possible,,,10\r\n"Lee, Ann",01,A,EX\r\nBob,2,A' \
        'Title\n\nID;Name;Gruppe;Bot;Bestwertung\nTeilnehmer/in 1;Ann Lee;Red;1,5;10,00\n'
    words arbiter/src/gradebook
}

sow_sources() {
    for file in engines/starters/*/{engine.toml,package.json,[bB]ot.*}; do
        seed < <(printf 'e\f%s\f' "${file##*/}" && head -c 600 "$file")
    done
    seeds 'e/bot -x "a b"\fbot\f#!/usr/bin/env python3\r\n' 'python3 -u e/bot.py | x\fbot.py\f' \
        'e/Bot.java\fBot.java\fpackage a; public class Bot { void main(' 'e/bot\fbot\f\x7fELF\x02\x01' \
        'e\fpackage.json\f{"main":"other.js","scripts":{"start":"node other.js","build":"x"}}'
    words arbiter/src/entrant/source
}

sow_submissions() {
    seeds 'ann_LATE_12_34_bot-1.py\f#!/bin/sh\r\n\fBo B_7_assignsubmission_file_/x.zip\fsrc/bot.py' \
        'handins/ann/engine.toml\frun = "bot.py"\fhandins/bo.java\fpublic class Bot {}' '../a\f\fC:\\b\f'
    seed < <(git archive --format=zip HEAD:examples/class/handins hangs takes-the-first.c)
    words arbiter/src/entrant/submissions
}

sow_runs() {
    local runs=(tests/fixtures/{format-1,format-2,swiss-of-7,graded,knockout,tuning})
    for game in "${GAMES[@]}"; do runs+=("$(played "$game")"); done
    for run in "${runs[@]}"; do
        seed < <(
            jq -c . "$run/run.json" && printf '\f' && head -n 3 "$run/games.jsonl" && printf '\f'
            printf '%s\n' '> {"type":"turn","ply":0}' '< {"type":"info","depth":1,"score":2,"pv":["a"]}'
        )
    done
    seed < <(jq -c '.settings.sprt = [0, 5]' tests/fixtures/format-1/run.json && printf '\f' &&
        cat tests/fixtures/format-1/games.jsonl)
    words arbiter/src/{config/settings,record/mod,game/fault,game/reason}.rs
}

sow_ladder() {
    local run=tests/fixtures/ladder
    seed < <(cat $run/ladder.jsonl && printf '\f' && jq -c . $run/members.json)
    words arbiter/src/record/folder/{events,members}.rs
}

sow_overrides() {
    seed <tests/fixtures/graded/overrides.csv
    seeds 'Name;ID;Mark;Reason\r\n"Lee, Ann";1;7,5;ill'
    words arbiter/src/standings/marks/overrides.rs
}

sow_saved() {
    seed_lines < <(cat tests/fixtures/{saved-game.json,format-1/games.jsonl})
    for game in "${GAMES[@]}"; do seed_lines <"$(played "$game")/games.jsonl"; done
    words arbiter/src/{record/saved,game/fault,game/reason}.rs
}

sow_server() {
    seeds 'localhost:80\fhttp://localhost:80\f/$/api/run?revision=1' '[::1]:8\f\f/$/api/games/2' \
        '127.0.0.1\f\f/$/api/games?player=a&opponent=b&result=win&fault=any&order=longest&page=2'
    words src/web/view src/web/{guard,address}.rs
}

sow_procfs() {
    seeds 'a\nThreads: 9\fb (deleted)\n0-1'
    words arbiter/src/process/backend/linux/procfs.rs
}
