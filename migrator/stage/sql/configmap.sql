-- Each product's ConfigMaps.
INSERT INTO configmap (id, product_id, position, namespace, name, weight, existed)
VALUES (:id, :parent, :position, :namespace, :name, :weight, :existed);

SELECT id, product_id AS parent, namespace, name, weight, existed
FROM configmap ORDER BY id;
