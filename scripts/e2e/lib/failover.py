"""The graph of owners for failover.sh.

failover.py build SEED PRIMARY STANDBY RULES   fills both sites, and writes the rules
failover.py compare STANDBY AUDIT BEFORE       waits for the collector, and holds the audit to it
failover.py mend RULES AUDIT                   applies every edit that the audit offers
failover.py saved STANDBY AUDIT                requires that what was to be saved is alive

A site is a folder that control-plane.sh started.
"""

import base64
import http.client
import json
import random
import re
import ssl
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
GROUP = "graph.example.io"
OBJECT_COUNT = 150
QUIET_SECONDS = 4
PATIENCE_SECONDS = 180


@dataclass(frozen=True)
class Kind:
    name: str
    custom: bool = True
    namespaced: bool = True

    @property
    def plural(self) -> str:
        return self.name.lower() + "s"

    @property
    def api_version(self) -> str:
        return f"{GROUP}/v1" if self.custom else "v1"

    def url(self, namespace: str) -> str:
        scope = f"/namespaces/{namespace}" if self.namespaced and namespace else ""
        return f"/{'apis' if self.custom else 'api'}/{self.api_version}{scope}/{self.plural}"

    def key(self, namespace: str, name: str) -> str:
        parts = [GROUP] * self.custom + [self.plural] + [namespace] * self.namespaced + [name]
        return "/registry/" + "/".join(parts)


CONFIG_MAP, SECRET = Kind("ConfigMap", custom=False), Kind("Secret", custom=False)
ACCOUNT = Kind("ServiceAccount", custom=False)
NAMESPACE = Kind("Namespace", custom=False, namespaced=False)
WIDGET, FLEET = Kind("Widget"), Kind("Fleet", namespaced=False)
STRANGER = Kind("Stranger")  # the standby has no CRD for it
ON_STANDBY = [CONFIG_MAP, SECRET, NAMESPACE, WIDGET, FLEET]


class Site:
    def __init__(self, folder: str) -> None:
        config = Path(folder, "kubeconfig").read_text(encoding="utf-8")
        self.token = re.findall(r'token: "(\w+)"', config)[0]
        self.server = http.client.HTTPSConnection(
            re.findall(r"https://(127\.0\.0\.1:\d+)", config)[0],
            context=ssl.create_default_context(cafile=Path(folder, "tls.crt")),
        )

    def call(self, url: str, body: Json | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        text = json.dumps(body) if body else None
        for _ in range(300):
            self.server.request("POST" if body else "GET", url, text, headers)
            response = self.server.getresponse()
            answer = response.read()
            if response.status < 300:
                return dict(json.loads(answer))
            if response.status not in (404, 429, 503):  # a new CRD takes a moment
                break
            time.sleep(0.1)
        sys.exit(f"{url}: {answer!r}")

    def define(self, kind: Kind) -> None:
        schema = {"openAPIV3Schema": {"type": "object"}}
        spec = {
            "group": GROUP,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": {"kind": kind.name, "plural": kind.plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        self.call(
            "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
            {"metadata": {"name": f"{kind.plural}.{GROUP}"}, "spec": spec},
        )

    def create(self, kind: Kind, namespace: str, metadata: Json, **members: Any) -> Json:
        """Returns an owner reference to the new object."""
        head = {"apiVersion": kind.api_version, "kind": kind.name}
        made = self.call(kind.url(namespace), {**head, "metadata": metadata, **members})
        return {**head, "name": metadata["name"], "uid": made["metadata"]["uid"]}

    def living_keys(self) -> set[str]:
        return {
            kind.key(item["metadata"].get("namespace", ""), item["metadata"]["name"])
            for kind in ON_STANDBY
            for item in self.call(kind.url(""))["items"]
            if "deletionTimestamp" not in item["metadata"]
        }


def grow(site: Site, rng: random.Random, kinds: dict[str, Kind]) -> None:
    """Creates an object of each name, owned by some of those before it."""
    references: list[Json] = []
    for name, kind in kinds.items():
        count = min(rng.choice([0, 1, 1, 1, 1, 2, 2]), len(references))
        metadata = {
            "name": name,
            "ownerReferences": rng.sample(references[-25:], count),
            "finalizers": ["example.io/keep"] if rng.random() < 0.12 else [],
        }
        references.append(site.create(kind, "graph", metadata))


def build(seed: str, primary_folder: str, standby_folder: str, rules_path: str) -> None:
    rng = random.Random(seed)
    primary, standby = Site(primary_folder), Site(standby_folder)
    for site, custom in (primary, [WIDGET, FLEET, STRANGER]), (standby, [WIDGET, FLEET]):
        for kind in custom:
            site.define(kind)
        for namespace in "graph", "cpaas-system":
            site.create(NAMESPACE, "", {"name": namespace})

    choices = [CONFIG_MAP] * 6 + [WIDGET] * 6 + [SECRET] * 4 + [FLEET, FLEET, STRANGER]
    kinds = {f"o{i}": rng.choice(choices) for i in range(OBJECT_COUNT)}
    grow(primary, rng, kinds)
    # Some of the standby's own objects have a name of the primary's: a copy replaces them, or
    # they stand where an owner should.
    own = {}
    for name in rng.sample([name for name in kinds if kinds[name] in (CONFIG_MAP, WIDGET)], 20):
        own[name] = kinds[name]
        own[f"own-{name}"] = rng.choice([CONFIG_MAP, WIDGET])
    grow(standby, rng, own)
    ignored = [kind.key("graph", name) for name, kind in kinds.items() if rng.random() < 0.25]

    # A Namespace that is orphaned takes what is in it along.
    tenant = primary.create(FLEET, "", {"name": "tenant"})
    ignored.append(FLEET.key("", "tenant"))
    primary.create(NAMESPACE, "", {"name": "tenant", "ownerReferences": [tenant]})
    primary.create(CONFIG_MAP, "tenant", {"name": "inside"})

    # No edit saves this one, so its deletion always shows that the collector is at work.
    gone = {"apiVersion": "v1", "kind": "ConfigMap", "name": "gone", "uid": "gone"}
    standby.create(CONFIG_MAP, "cpaas-system", {"name": "canary", "ownerReferences": [gone]})

    # The token controller deletes a token whose account is the standby's own, or is not there.
    standby.create(ACCOUNT, "graph", {"name": "both"})
    for name in "both", "alone":
        uid = primary.create(ACCOUNT, "graph", {"name": name})["uid"]
        notes = {f"kubernetes.io/service-account.{k}": v for k, v in (("name", name), ("uid", uid))}
        token = {"name": f"token-{name}", "annotations": notes}
        primary.create(SECRET, "graph", token, type="kubernetes.io/service-account-token")

    copied = ["configmaps/graph/", "configmaps/tenant/", "secrets/", "namespaces/tenant"]
    copied += [f"{GROUP}/{kind.plural}/" for kind in (WIDGET, FLEET)]
    data = {
        "ignore-equal.txt": "\n".join(ignored),
        "sync-prefix-file.txt": "\n".join("/registry/" + path for path in copied),
    }
    metadata = {"name": "etcd-sync-ignore-text", "namespace": "cpaas-system"}
    standby.create(CONFIG_MAP, "cpaas-system", metadata, data=data)
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}
    Path(rules_path).write_text(json.dumps(manifest), encoding="utf-8")


def compare(standby_folder: str, audit_path: str, before_path: str) -> None:
    standby = Site(standby_folder)
    findings = json.loads(Path(audit_path).read_bytes())["findings"]
    orphaned = {finding["key"] for finding in findings if finding["code"] == "orphaned"}
    folders = tuple(kind.key("", "").rstrip("/") + "/" for kind in ON_STANDBY)
    records = json.loads(Path(before_path).read_bytes())["kvs"]
    before = {base64.b64decode(record["key"]).decode() for record in records}
    before = {key for key in before if key.startswith(folders)}

    began = changed_at = time.monotonic()
    gone: set[str] = set()
    while time.monotonic() - began < PATIENCE_SECONDS:
        now = before - standby.living_keys()
        if now != gone:
            gone, changed_at = now, time.monotonic()
        if gone >= orphaned and time.monotonic() - changed_at > QUIET_SECONDS:
            break
        time.sleep(0.5)
    if gone != orphaned:
        sys.exit(f"not foreseen: {sorted(gone - orphaned)}\nnot deleted: {sorted(orphaned - gone)}")
    causes = sorted({f["cause"] for f in findings if f["code"] in ("orphaned", "at-risk")})
    print(f"   {len(gone)} of {len(before)} objects: {', '.join(causes)}")


def mend(rules_path: str, audit_path: str) -> None:
    manifest = json.loads(Path(rules_path).read_bytes())
    findings = json.loads(Path(audit_path).read_bytes())["findings"]
    for fix in (fix for finding in findings for fix in finding["fixes"]):
        lines = manifest["data"].get(fix["dataKey"], "").splitlines()
        lines = [line for line in lines if line != fix["rule"]]
        added = [] if fix["edit"] == "remove" else [fix["rule"]]
        manifest["data"][fix["dataKey"]] = "\n".join(added + lines)
    Path(rules_path).write_text(json.dumps(manifest), encoding="utf-8")


def saved(standby_folder: str, audit_path: str) -> None:
    findings = json.loads(Path(audit_path).read_bytes())["findings"]
    doomed = [f for f in findings if f["code"] == "orphaned" or f["cause"] == "owner-held"]
    promised = {finding["key"] for finding in doomed if finding["outcome"] == "mended"}
    lost = promised - Site(standby_folder).living_keys()
    if lost or not promised:
        sys.exit(f"of {len(promised)} that were to be saved, these are lost: {sorted(lost)}")
    left = sum(finding["outcome"] == "not-copied" for finding in doomed)
    print(f"   of {len(doomed)} objects, {len(promised)} are saved and {left} no longer copied")


if __name__ == "__main__":
    COMMANDS: dict[str, Callable[..., None]] = {
        "build": build,
        "compare": compare,
        "mend": mend,
        "saved": saved,
    }
    COMMANDS[sys.argv[1]](*sys.argv[2:])
