-- The checksum of all other rows.
INSERT OR REPLACE INTO seal (id, checksum) VALUES (0, :checksum);

SELECT id, checksum FROM seal;
