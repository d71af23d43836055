-- Each product's ConfigMaps.
INSERT INTO configmap (id, product_id, position, namespace, name, weight, existed, carried_notes)
VALUES (:id, :parent, :position, :namespace, :name, :weight, :existed, :carried_notes);

SELECT id, product_id AS parent, namespace, name, weight, existed, carried_notes
FROM configmap ORDER BY id;
