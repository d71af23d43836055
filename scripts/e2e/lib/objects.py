#!/usr/bin/env python3
"""Kubernetes objects for the playbook test, as a List on stdout.

objects.py definitions KEYS     the namespaces and CRDs that the contents need
objects.py contents KEYS        objects that are stored under some of the etcd keys in that file
objects.py split PLAN PRODUCT   the product's entries in one ConfigMap, with no guard
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Object = dict[str, Any]

CORE_KINDS = {"secrets": "Secret", "configmaps": "ConfigMap", "serviceaccounts": "ServiceAccount"}
CUSTOM_RESOURCES = {
    "argoproj.io/applications", "argoproj.io/appprojects", "argoproj.io/rollouts",
    "cert-manager.io/certificates", "dex.coreos.com/signingkeies", "kubeovn.io/subnets",
    "monitoring.coreos.com/prometheuses", "operators.coreos.com/subscriptions",
    "tekton.dev/pipelineruns", "tekton.dev/tasks",
}
# The API server and Helm make these themselves.
BUILT_IN_NAMESPACES = {"default", "kube-system", "kube-public", "kube-node-lease"}
TAKEN_NAMES = ("etcd-sync", "sh.helm.", "extension-apiserver-", "kube-apiserver-")
PER_NAMESPACE = 4


@dataclass(frozen=True)
class Key:
    resource: str
    namespace: str
    name: str


def read_keys(path: str, chart: str) -> Iterator[Key]:
    """A few keys of each resource in each namespace, and all that the chart names."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        parts = line.split("/")[2:]
        width = 1 if parts[0] in CORE_KINDS else 2
        resource, rest = "/".join(parts[:width]), parts[width:]
        if resource not in CORE_KINDS.keys() | CUSTOM_RESOURCES or rest[-1].startswith(TAKEN_NAMES):
            continue
        key = Key(resource, rest[0] if len(rest) == 2 else "", rest[-1])
        counts[resource, key.namespace] += 1
        if counts[resource, key.namespace] <= PER_NAMESPACE or f"/{key.name}\n" in chart:
            yield key


def make(api_version: str, kind: str, namespace: str, name: str, **fields: Any) -> Object:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    metadata |= fields.pop("metadata", {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def definitions(keys: list[Key]) -> Iterator[Object]:
    for namespace in sorted({key.namespace for key in keys} - BUILT_IN_NAMESPACES - {""}):
        yield make("v1", "Namespace", "", namespace)
    namespaced = {key.resource: bool(key.namespace) for key in keys}
    for resource in sorted(CUSTOM_RESOURCES):
        group, plural = resource.split("/")
        schema = {"openAPIV3Schema": {"type": "object"}}
        yield make("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", f"{plural}.{group}",
                   spec={"group": group,
                         "scope": "Namespaced" if namespaced[resource] else "Cluster",
                         "names": {"plural": plural, "kind": plural.title() + "Item"},
                         "versions": [{"name": "v1", "served": True, "storage": True,
                                       "schema": schema}]})


def filtered_secrets(namespace: str) -> Iterator[Object]:
    """The kinds of Secret that the chart tells apart by their values."""
    yield make("v1", "Secret", namespace, "robot", type="kubernetes.io/service-account-token",
               metadata={"annotations": {"kubernetes.io/service-account.name": "default"}})
    yield make("v1", "Secret", namespace, "release", type="helm.sh/release.v1")
    yield make("v1", "Secret", namespace, "issued",
               metadata={"annotations": {"cert-manager.io/certificate-name": "issued"}})


def contents(keys: list[Key]) -> Iterator[Object]:
    for number, key in enumerate(keys):
        if key.resource in CORE_KINDS:
            yield make("v1", CORE_KINDS[key.resource], key.namespace, key.name)
            continue
        group, plural = key.resource.split("/")
        yield make(f"{group}/v1", plural.title() + "Item", key.namespace, key.name,
                   metadata={"labels": {"cpaas.io/dr": "keep" if number % 3 else "skip"}})
    for namespace in ("argocd", "cpaas-system", "devops-ci", "payments-prod", "tekton-pipelines"):
        yield from filtered_secrets(namespace)


def split(plan_path: str, product: str) -> Iterator[Object]:
    data: dict[str, str] = {}
    for entry in json.loads(Path(plan_path).read_text(encoding="utf-8"))["entries"]:
        if entry["product"] == product and entry["active"]:
            data[entry["dataKey"]] = data.get(entry["dataKey"], "") + entry["rule"] + "\n"
    yield make("v1", "ConfigMap", product, "plain-split", data=data,
               metadata={"labels": {"etcd-sync.cpaas.io/enabled": "true"}})


def main() -> None:
    match sys.argv[1:]:
        case ["definitions" | "contents" as what, path]:
            chart = Path(path).parent / "chart/templates/sync-key-cm.yaml"
            keys = list(read_keys(path, chart.read_text(encoding="utf-8")))
            items = definitions(keys) if what == "definitions" else contents(keys)
        case ["split", plan_path, product]:
            items = split(plan_path, product)
        case _:
            sys.exit(__doc__)
    json.dump({"apiVersion": "v1", "kind": "List", "items": list(items)}, sys.stdout)


if __name__ == "__main__":
    main()
