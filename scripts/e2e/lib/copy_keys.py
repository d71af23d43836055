"""copy_keys.py DUMP VERDICTS: puts each key that eval says to sync into $ETCDCTL_ENDPOINTS."""

import http.client
import json
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit


def main() -> None:
    records = json.loads(Path(sys.argv[1]).read_bytes())["kvs"]
    verdicts = map(json.loads, Path(sys.argv[2]).read_bytes().splitlines())
    etcd = http.client.HTTPConnection(urlsplit(os.environ["ETCDCTL_ENDPOINTS"]).netloc)
    for record, verdict in zip(records, verdicts, strict=True):
        if verdict["action"] == "sync":
            put = {"key": record["key"], "value": record.get("value", "")}
            etcd.request("POST", "/v3/kv/put", json.dumps(put))
            response = etcd.getresponse()
            answer = response.read()
            if response.status != 200:
                sys.exit(f"etcd refused a key: {answer!r}")


if __name__ == "__main__":
    main()
