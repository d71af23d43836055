#!/bin/sh
# Throw-away etcd + kube-apiserver, loopback only.
#   control-plane.sh start DIR [API-SERVER-FLAG...]   then:  . DIR/env
#   control-plane.sh stop DIR
# Needs etcd, kube-apiserver, kubectl, openssl and python3 on PATH.
# etcd itself has no authentication: put only test data in it.
set -eu

die() { echo "control-plane: $*" >&2; exit 1; }

# True if pid $1 is alive and was started for this DIR (pids get reused).
ours() { ps -ww -o args= -p "$1" 2>/dev/null | grep -qF -- "$dir/"; }

stop() {
    for name in apiserver etcd; do
        [ -f "$dir/$name.pid" ] || continue
        pid=$(cat "$dir/$name.pid")
        if ours "$pid"; then
            kill "$pid" 2>/dev/null || true
            n=0
            while ours "$pid" && [ $n -lt 100 ]; do sleep 0.1; n=$((n + 1)); done
            if ours "$pid"; then kill -9 "$pid" 2>/dev/null || true; fi
        fi
        rm -f "$dir/$name.pid"
    done
}

start() {
    for tool in etcd kube-apiserver kubectl openssl python3; do
        command -v "$tool" >/dev/null || die "$tool is not on PATH"
    done
    for name in apiserver etcd; do
        if [ -f "$dir/$name.pid" ] && ours "$(cat "$dir/$name.pid")"; then
            die "already running in $dir"
        fi
    done
    umask 077
    # Hold all three sockets at once so that the ports differ.
    read -r client peer port <<END
$(python3 -c '
import socket
held = [socket.socket() for _ in range(3)]
for s in held: s.bind(("127.0.0.1", 0))
print(*(s.getsockname()[1] for s in held))')
END
    client=http://127.0.0.1:$client peer=http://127.0.0.1:$peer

    token=$(openssl rand -hex 24)
    echo "$token,admin,admin,system:masters" >"$dir/tokens.csv"
    [ -f "$dir/sa.key" ] || openssl ecparam -name prime256v1 -genkey -noout -out "$dir/sa.key"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 \
        -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 \
        -keyout "$dir/tls.key" -out "$dir/tls.crt" 2>"$dir/openssl.log"

    trap stop EXIT
    trap 'exit 1' INT TERM
    etcd --name test --data-dir "$dir/etcd" \
        --listen-client-urls "$client" --advertise-client-urls "$client" \
        --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" \
        --initial-cluster "test=$peer" </dev/null >"$dir/etcd.log" 2>&1 &
    echo $! >"$dir/etcd.pid"

    kube-apiserver --etcd-servers "$client" \
        --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$port" \
        --endpoint-reconciler-type none --cert-dir "$dir/certs" \
        --tls-cert-file "$dir/tls.crt" --tls-private-key-file "$dir/tls.key" \
        --token-auth-file "$dir/tokens.csv" --anonymous-auth=false --authorization-mode RBAC \
        --service-account-issuer "https://127.0.0.1:$port" \
        --service-account-key-file "$dir/sa.key" --service-account-signing-key-file "$dir/sa.key" \
        --service-cluster-ip-range 10.96.0.0/16 --disable-admission-plugins ServiceAccount \
        "$@" </dev/null >"$dir/apiserver.log" 2>&1 &
    echo $! >"$dir/apiserver.pid"

    cat >"$dir/kubeconfig" <<END
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://127.0.0.1:$port", certificate-authority: tls.crt}}]
users: [{name: admin, user: {token: "$token"}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]
END
    cat >"$dir/env" <<END
export KUBECONFIG='$dir/kubeconfig' KUBECACHEDIR='$dir/cache'
export ETCDCTL_API=3 ETCDCTL_ENDPOINTS='$client'
END

    began=$(date +%s)
    until kubectl --kubeconfig "$dir/kubeconfig" --cache-dir "$dir/cache" --request-timeout 3s \
        get --raw /readyz >/dev/null 2>&1; do
        for name in etcd apiserver; do
            ours "$(cat "$dir/$name.pid")" || { tail -n 5 "$dir/$name.log" >&2; die "$name exited"; }
        done
        [ $(($(date +%s) - began)) -lt 120 ] || die "not ready after 120 s: see $dir/apiserver.log"
        sleep 0.3
    done
    trap - EXIT INT TERM
    echo "ready in $(($(date +%s) - began)) s; now run: . $dir/env"
}

[ $# -ge 2 ] || die "usage: $0 start|stop DIR"
case $1 in
start) mkdir -p "$2"; dir=$(cd "$2" && pwd); shift 2; start "$@" ;;
stop) dir=$(cd "$2" && pwd); stop ;;
*) die "usage: $0 start|stop DIR" ;;
esac
