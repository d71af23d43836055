-- Whose file this is, and which version of the schema it has.
SELECT application_id, user_version FROM pragma_application_id, pragma_user_version;
