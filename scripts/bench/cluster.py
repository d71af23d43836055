"""A made-up cluster, written as an etcd backup. `etcdctl snapshot status` checks the result."""

import base64
import itertools
import json
import random
import struct
import subprocess
import uuid
from collections.abc import Iterator
from typing import BinaryIO

PAGE = 4096
FILL = 0.9  # of a page, as etcd fills them
GROUP = "fleet.example.io"
CREATED = 1767225600
RULES = {
    "ignore-prefix-file.txt": "/registry/secrets/team-1\n/registry/events/",
    "sync-prefix-file.txt": f"/registry/secrets/\n/registry/configmaps/\n/registry/{GROUP}/disks/",
    "sync-glob-file.txt": f"/registry/{GROUP}/machines/team-*[0-8]/*",
    "sync-regexp-file.txt": "^/registry/deployments/team-[0-9]*[05]/",
    "ignore-kvs-file.txt": "/registry/secrets/ helm.sh/release.v1\n/registry/configmaps/ dr: skip",
    "pre-sync-prefix-file.txt": "/registry/namespaces/\n/registry/secrets/",
}

KEY = bytes(range(32))
PROVIDER = {"aescbc": {"keys": [{"name": "key1", "secret": base64.b64encode(KEY).decode()}]}}
ENCRYPTION_CONFIG = json.dumps({"resources": [{"resources": ["secrets"], "providers": [PROVIDER]}]})

Reference = dict[str, str]


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(content)) + content


def members(count: int) -> str:
    """Short names and values, which are what takes a JSON reader longest."""
    items = [{"name": f"item-{i}", "size": i, "tags": ["a", 'b "c"']} for i in range(count)]
    return json.dumps({"items": items}, separators=(",", ":"))


MANAGED = json.dumps({"f:spec": {f"f:member{i}": {} for i in range(15)}}, separators=(",", ":"))
SPECS = [members(count) for count in (1, 3, 8, 30)]


def built_in(me: Reference, namespace: str, owners: list[Reference], rest: bytes) -> bytes:
    metadata = field(1, me["name"]) + field(3, namespace) + field(5, me["uid"])
    metadata += field(8, field(1, CREATED)) + field(11, field(1, "app") + field(2, me["name"]))
    for owner in owners:
        numbers = {"kind": 1, "name": 3, "uid": 4, "apiVersion": 5}
        metadata += field(13, b"".join(field(numbers[name], owner[name]) for name in numbers))
    metadata += field(17, field(1, "manager") + field(7, field(1, MANAGED)))
    kind = field(1, me["apiVersion"]) + field(2, me["kind"])
    return b"k8s\0" + field(1, kind) + field(2, field(1, metadata) + rest)


def custom(me: Reference, namespace: str, owners: list[Reference], spec: str) -> bytes:
    return (
        f'{{"apiVersion":"{me["apiVersion"]}","kind":"{me["kind"]}","metadata":{{'
        f'"creationTimestamp":"2026-01-01T00:00:00Z","managedFields":[{{"fieldsV1":{MANAGED}}}],'
        f'"name":"{me["name"]}","namespace":"{namespace}",'
        f'"ownerReferences":{json.dumps(owners)},"uid":"{me["uid"]}"}},"spec":{spec}}}\n'
    ).encode()


def objects(rng: random.Random) -> Iterator[tuple[str, bytes]]:
    """Without end. Half have an owner; a third are JSON, and a sixth are Secrets."""

    def new(api_version: str, kind: str, name: str = "") -> Reference:
        uid = str(uuid.UUID(int=rng.getrandbits(128)))
        name = name or f"{kind.lower()}-{uid[:13]}"
        return {"apiVersion": api_version, "kind": kind, "name": name, "uid": uid}

    baseline = new("v1", "ConfigMap", "etcd-sync-ignore-text")
    data = b"".join(field(2, field(1, key) + field(2, value)) for key, value in RULES.items())
    value = built_in(baseline, "cpaas-system", [], data)
    yield f"configmaps/cpaas-system/{baseline['name']}", value
    for kind in "Machine", "Disk":
        names = {"kind": kind, "plural": kind.lower() + "s"}
        crd = new("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{kind.lower()}s.{GROUP}")
        spec = json.dumps({"group": GROUP, "names": names, "versions": [{"name": "v1"}]})
        value = custom(crd, "", [], spec)
        yield f"apiextensions.k8s.io/customresourcedefinitions/{crd['name']}", value

    noise = rng.randbytes(8192)
    while True:
        space = f"team-{rng.randrange(400)}"
        machine, disk = new(f"{GROUP}/v1", "Machine"), new(f"{GROUP}/v1", "Disk")
        app, pod, settings = new("apps/v1", "Deployment"), new("v1", "Pod"), new("v1", "ConfigMap")
        text = field(2, field(1, "config") + field(2, rng.choice(SPECS)))
        secret = new("v1", "Secret")
        data = field(2, field(1, "password") + field(2, noise[: rng.randrange(1000)]))
        for path, me, value in (
            (f"{GROUP}/machines", machine, custom(machine, space, [], rng.choice(SPECS))),
            (f"{GROUP}/disks", disk, custom(disk, space, [machine], rng.choice(SPECS))),
            ("deployments", app, built_in(app, space, [], field(2, noise[:400]))),
            ("pods", pod, built_in(pod, space, [app], field(2, noise[:900]))),
            ("configmaps", settings, built_in(settings, space, [app], text)),
            ("secrets", secret, built_in(secret, space, [], data)),
        ):
            yield f"{path}/{space}/{me['name']}", value


def encrypted(plain: Iterator[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """Many Secrets go through CBC as one stream, where each has the block before it as its IV."""
    command = ["openssl", "enc", "-aes-256-cbc", "-nopad", "-K", KEY.hex(), "-iv", "00" * 16]
    while batch := dict(itertools.islice(plain, 6000)):
        padded = {
            path: value + bytes([16 - len(value) % 16]) * (16 - len(value) % 16)
            for path, value in batch.items()
            if path.startswith("secrets/")
        }
        stream = bytes(16) + subprocess.check_output(command, input=b"".join(padded.values()))
        offset = 0
        for path, value in padded.items():
            batch[path] = b"k8s:enc:aescbc:v1:key1:" + stream[offset:offset + 16 + len(value)]
            offset += len(value)
        yield from batch.items()


class Bolt:
    """Writes pages in order; the two metas come last, over the start of the file."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        file.write(bytes(2 * PAGE))

    def page(self, rows: list[tuple[bytes, bytes | int]], flags: int = 0) -> tuple[bytes, int]:
        """A leaf of keys and values, or a branch of keys and pages. Gives its row in a branch."""
        elements, content = [], bytearray()
        for i, (key, value) in enumerate(rows):
            offset = 16 * (len(rows) - i) + len(content)
            if isinstance(value, int):
                elements.append(struct.pack("<IIQ", offset, len(key), value))
                content += key
            else:
                elements.append(struct.pack("<IIII", flags, offset, len(key), len(value)))
                content += key + value
        body = b"".join(elements) + content
        number, overflow = self.file.tell() // PAGE, (15 + len(body)) // PAGE
        kind = 1 if isinstance(rows[0][1], int) else 2
        page = struct.pack("<QHHI", number, kind, len(rows), overflow) + body
        self.file.write(page.ljust((overflow + 1) * PAGE, b"\0"))
        return rows[0][0], number

    def finish(self, level: list[tuple[bytes, int]]) -> None:
        while len(level) > 1:
            level = [self.page(list(level[i:i + 100])) for i in range(0, len(level), 100)]
        _, root = self.page([(b"key", struct.pack("<QQ", level[0][1], 0))], flags=1)
        count = self.file.tell() // PAGE
        for number in 0, 1:
            meta = struct.pack("<4I2Qq2Q", 0xED0CDAED, 2, PAGE, 0, root, 0, -1, count, number + 2)
            checksum = 0xCBF29CE484222325
            for byte in meta:
                checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
            self.file.seek(number * PAGE)
            self.file.write(struct.pack("<QHHI", number, 4, 0, 0) + meta)
            self.file.write(struct.pack("<Q", checksum))


def write_backup(file: BinaryIO, size: int) -> int:
    """Without a hash. One key in five is written twice. Gives the number of keys."""
    rng = random.Random(1)
    bolt = Bolt(file)
    leaves: list[tuple[bytes, int]] = []
    rows: list[tuple[bytes, bytes | int]] = []
    revision = key_count = used = 0
    for path, value in encrypted(objects(rng)):
        key_count += 1
        for version in range(1, 3 if rng.random() < 0.2 else 2):
            revision += 1
            record = field(1, "/registry/" + path) + field(2, revision - version + 1)
            record += field(3, revision) + field(4, version) + field(5, value)
            if len(rows) >= 2 and used + len(record) > FILL * PAGE:
                leaves.append(bolt.page(rows))
                rows, used = [], 0
            rows.append((struct.pack(">Q", revision) + b"_" + bytes(8), record))
            used += len(record)
        if file.tell() >= size:
            break
    bolt.finish([*leaves, bolt.page(rows)])
    return key_count
