-- The chart file, and how it was read.
INSERT INTO baseline (id, file, path, revision, bytes, namespace, name, weight, release_namespace,
    kvs_separator, values_json, rendered, products_inferred)
VALUES (:id, :file, :path, :revision, :bytes, :namespace, :name, :weight, :release_namespace,
    :kvs_separator, :values_json, :rendered, :products_inferred);

SELECT id, file, path, revision, bytes, namespace, name, weight, release_namespace, kvs_separator,
    values_json, rendered, products_inferred
FROM baseline ORDER BY id;
