"""A stand-in for etcd-sync: copies ConfigMaps and namespaces from one site to another.

A site is a folder that control-plane.sh started. The stand-in sees only the namespaces that start
with SCOPE, so that several can serve one pair of sites.
"""

import argparse
import base64
import hashlib
import http.client
import json
import random
import re
import ssl
import time
from pathlib import Path
from typing import Any

from stand_in_rules import DEPARTURES, READINGS, Contract, Layer

DOMAIN = "etcd-sync.cpaas.io"


def encode(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


class Site:
    def __init__(self, folder: str) -> None:
        settings = Path(folder, "kubeconfig").read_text() + Path(folder, "env").read_text()
        trust = ssl.create_default_context(cafile=Path(folder, "tls.crt"))
        api, = re.findall(r"https://([\d.:]+)", settings)
        etcd, = re.findall(r"http://([\d.:]+)", settings)
        self.token, = re.findall(r'token: "(\w+)"', settings)
        self.api_server = http.client.HTTPSConnection(api, context=trust)
        self.etcd_server = http.client.HTTPConnection(etcd)

    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Gives None if the object or its namespace is going, gone, or changed meanwhile."""
        syntax = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{syntax}"}
        self.api_server.request(method, f"/api/v1/{path}", body and json.dumps(body), headers)
        response = self.api_server.getresponse()
        answer = json.load(response)
        assert response.status in (200, 201, 403, 404, 409), answer
        return answer if response.status < 300 else None

    def etcd(self, call: str, **request: Any) -> Any:
        self.etcd_server.request("POST", f"/v3/kv/{call}", json.dumps(request))
        response = self.etcd_server.getresponse()
        answer = json.load(response)
        assert response.status == 200, answer
        return answer

    def values(self, prefix: str) -> dict[str, bytes]:
        found = self.etcd("range", key=encode(prefix), range_end=encode(prefix + "~"))
        return {base64.b64decode(each["key"]).decode(): base64.b64decode(each["value"])
                for each in found.get("kvs", [])}


class Sources:
    """The layers in force, which follow the rule ConfigMaps of one site."""

    def __init__(self, site: Site, scope: str, contract: Contract) -> None:
        self.site, self.scope, self.contract = site, scope, contract
        self.layers: dict[str, Layer] = {}
        self.stored: dict[str, bytes] = {}

    def refresh(self) -> None:
        stored = self.site.values(f"/registry/configmaps/{self.scope}")
        for key, value in stored.items():
            if value != self.stored.get(key) and f"{DOMAIN}/enabled".encode() in value:
                self.load(key)
        self.layers = {key: layer for key, layer in self.layers.items() if key in stored}
        self.stored = stored

    def load(self, key: str) -> None:
        namespace, name = key.split("/")[3:]
        path = f"namespaces/{namespace}/configmaps/{name}"
        source = self.site.api("GET", path)
        if source is None:
            return
        annotations = source["metadata"]["annotations"]
        weight = int(annotations[f"{DOMAIN}/weight"])
        status, message = "accepted", "loaded"
        try:
            self.layers[key] = Layer(namespace, name, weight, self.contract.parse(source["data"]))
        except ValueError as error:
            status, message = "rejected", str(error)
            if "rejection-unloads" in self.contract.habits:
                self.layers.pop(key, None)
            if "rejection-takes-weight" in self.contract.habits and key in self.layers:
                self.layers[key].weight = weight

        prefix = "sync.example.io" if "other-annotations" in self.contract.habits else DOMAIN
        digest = hashlib.sha256(json.dumps(source["data"]).encode()).hexdigest()
        if annotations.get(f"{prefix}/observed-hash") != digest:
            result = {"status": status, "message": message, "observed-weight": str(weight),
                      "observed-hash": digest,
                      "processed-at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
            written = {f"{prefix}/{word}": text for word, text in result.items()}
            self.site.api("PATCH", path, {"metadata": {"annotations": written}})


def copy_through_etcd(standby: Site, key: str, value: bytes | None) -> None:
    if value is None:
        standby.etcd("deleterange", key=encode(key))
    else:
        standby.etcd("put", key=encode(key), value=base64.b64encode(value).decode())


def copy_through_api(primary: Site, standby: Site, key: str) -> None:
    """Copies a ConfigMap as it is by now. Namespaces are left alone."""
    if not key.startswith("/registry/configmaps/"):
        return
    namespace, name = key.split("/")[3:]
    folder = f"namespaces/{namespace}/configmaps"
    found = primary.api("GET", f"{folder}/{name}")
    if found is None:
        standby.api("DELETE", f"{folder}/{name}")
        return
    for own in ("uid", "resourceVersion", "creationTimestamp", "managedFields"):
        found["metadata"].pop(own, None)
    if standby.api("PUT", f"{folder}/{name}", found) is None:
        standby.api("POST", folder, found)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("primary")
    parser.add_argument("standby")
    parser.add_argument("scope")
    parser.add_argument("habits", nargs="*", choices=["default", *READINGS, *DEPARTURES],
                        default="default")
    parser.add_argument("--rules-on", choices=["primary", "standby"], default="standby")
    parser.add_argument("--through-api", action="store_true", help="instead of etcd to etcd")
    parser.add_argument("--wide-baseline", action="store_true", help="it syncs every key")
    parser.add_argument("--jitter", type=float, default=0, metavar="SECONDS",
                        help="delay each copy by up to that, which also shuffles them")
    parser.add_argument("--rule-lag", type=float, default=0, metavar="SECONDS",
                        help="use rules only that long after accepting them")
    return parser.parse_intermixed_args()


def main() -> None:
    options = parse_arguments()
    contract = Contract(options.habits)
    primary, standby = Site(options.primary), Site(options.standby)
    sources = Sources(primary if options.rules_on == "primary" else standby, options.scope,
                      contract)
    baseline_data = {"sync-prefix-file.txt": "/registry/" if options.wide_baseline else ""}
    baseline = Layer("cpaas-system", "etcd-sync-ignore-text", 0, contract.parse(baseline_data))
    chance = random.Random(1)
    rule_history: list[tuple[float, list[Layer]]] = [(float("-inf"), [])]
    known: dict[str, bytes] = {}
    queue: dict[str, tuple[float, bytes | None]] = {}  # by key: when it is due, and its value

    while True:
        sources.refresh()
        now = time.monotonic()
        rule_history.append((now, list(sources.layers.values())))
        while len(rule_history) > 1 and rule_history[1][0] <= now - options.rule_lag:
            del rule_history[0]
        layers = [baseline, *rule_history[0][1]]

        current = (primary.values(f"/registry/namespaces/{options.scope}")
                   | primary.values(f"/registry/configmaps/{options.scope}"))
        for key in sorted(known.keys() | current.keys()):
            value = current.get(key)
            event = "delete" if value is None else "put"
            if value != known.get(key) and contract.replicates(layers, event, key, value or b""):
                queue[key] = (now + chance.uniform(0, options.jitter), value)
        known = current

        for key in [key for key, (due, _) in queue.items() if due <= now]:
            _, value = queue.pop(key)
            if options.through_api:
                copy_through_api(primary, standby, key)
            else:
                copy_through_etcd(standby, key, value)
        time.sleep(0.3)


if __name__ == "__main__":
    main()
