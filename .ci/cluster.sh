# shellcheck shell=bash
# A Slurm of two one-core nodes, n1 and n2, that lives in one folder and listens only on loopback.
# It uses no cgroups and needs no privileges. As on many clusters, a task has 256 MB a core unless it
# asks for more, and is killed if it takes more than it has.

declare -A DAEMONS

# Runs a command until it succeeds, for up to two minutes and while every daemon lives.
eventually() {
    local name deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2 && return 1; }
        for name in "${!DAEMONS[@]}"; do
            [[ -d /proc/${DAEMONS[$name]} ]] || { echo "$name has ended" >&2 && return 1; }
        done
        sleep 0.2
    done
}

is_listening() { [[ -n $(ss -Hltn "sport >= :$1 and sport <= :${2:-$1}") ]]; }
nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D) == 2 ]]; }
queue_is_empty() { local jobs && jobs=$(squeue --noheader) && [[ -z $jobs ]]; }

# Starts a command in the background, under a name.
daemon() {
    "${@:2}" </dev/null &>"$CLUSTER/$1.log" &
    DAEMONS[$1]=$!
}

# Starts the cluster in a new folder, whose path must be short enough for a socket's.
start_cluster() {
    CLUSTER=$1
    export SLURM_CONF=$CLUSTER/slurm.conf
    local host address port node
    # Slurm listens wherever the machine's name leads, whatever NodeAddr says, and a hosted runner's
    # leads to its network. So the daemons are told that the name is localhost.
    local on_loopback=(env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_HOSTNAME=localhost)
    host=$("${on_loopback[@]}" hostname)
    read -r address _ < <(getent ahostsv4 "$host") || true
    if [[ $host != localhost || $address != 127.* ]]; then
        echo "$host is $address, so Slurm might listen beyond loopback. Install libnss-wrapper." >&2
        return 1
    fi
    while port=$((20000 + RANDOM % 10000)) && is_listening "$port" $((port + 2)); do :; done

    mkdir -p "$CLUSTER"/{state,n1,n2}
    configuration "$address" "$port" >"$SLURM_CONF"
    # slurmd loads a plugin even if nothing uses it, and the one for version 2 starts only as root.
    echo CgroupPlugin=cgroup/v1 >"$CLUSTER/cgroup.conf"
    head -c 256 /dev/urandom | install -m 600 /dev/stdin "$CLUSTER/key"
    daemon munged /usr/sbin/munged --foreground --origin="$address" --key-file="$CLUSTER/key" \
        --socket="$CLUSTER/munge" --pid-file="$CLUSTER/munged.pid" --seed-file="$CLUSTER/seed"
    eventually test -S "$CLUSTER/munge"
    daemon slurmctld "${on_loopback[@]}" /usr/sbin/slurmctld -D
    eventually is_listening "$port"
    for node in n1 n2; do
        daemon "$node" "${on_loopback[@]}" /usr/sbin/slurmd -D -N "$node"
    done
    eventually nodes_are_idle
}

configuration() {
    local address=$1 port=$2 host=localhost
    cat <<END
ClusterName=arbiter
SlurmctldHost=$host($address)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
NodeName=n1 NodeHostname=$host NodeAddr=$address CPUs=1 RealMemory=4096 Port=$((port + 1))
NodeName=n2 NodeHostname=$host NodeAddr=$address CPUs=1 RealMemory=4096 Port=$((port + 2))
PartitionName=class Nodes=n1,n2 Default=YES

SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/%n
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true

SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=256
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherParams=OverMemoryKill
JobAcctGatherFrequency=task=1

# Seconds, not minutes, to start a task, to miss a node and to requeue what it was running.
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdTimeout=15
AuthInfo=socket=$CLUSTER/munge,cred_expire=10
END
}

# The processes that look after a node's tasks. They leave their slurmd, but keep a socket in its folder.
supervisors() {
    ss -Hxlp | { grep -F " $CLUSTER/$1/" || true; } | sed -n 's/.*pid=\([0-9]*\).*/\1/p'
}

kill_with_descendants() {
    local pid children
    for pid; do
        read -ra children < <(cat /proc/"$pid"/task/*/children 2>/dev/null) || true
        kill -KILL "$pid" 2>/dev/null || true
        kill_with_descendants "${children[@]}"
    done
}

stop_daemon() {
    [[ -v DAEMONS[$1] ]] || return 0
    { kill_with_descendants "${DAEMONS[$1]}" && wait "${DAEMONS[$1]}"; } 2>/dev/null || true
    unset "DAEMONS[$1]"
}

# As a power cut would: the node's daemon and all its tasks, with no warning.
kill_node() {
    local pids
    stop_daemon "$1"
    mapfile -t pids < <(supervisors "$1")
    kill_with_descendants "${pids[@]}"
}

stop_cluster() {
    stop_daemon slurmctld
    kill_node n1
    kill_node n2
    stop_daemon munged
}
