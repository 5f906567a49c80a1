-- Written by write_expected.py from the migrations. Never run.
-- view: key_fingerprints
AS
 SELECT keys.venue_id,
    purpose,
    key_id,
    keys.fingerprint,
    keys."time" AS enrolled,
    ( SELECT lost."time"
           FROM lost_shoe_keys lost
          WHERE purpose = 'shoe'::text AND lost.key_id = keys.key_id) AS declared_lost
   FROM enrolled_keys keys
     FULL JOIN ( SELECT purpose.purpose,
            generate_series(1, COALESCE(earlier_keys.key_id, 1)) AS key_id
           FROM unnest(ARRAY['tag'::text, 'shoe'::text, 'request'::text, 'seal'::text]) purpose(purpose)
             LEFT JOIN earlier_keys USING (purpose)) expected USING (purpose, key_id)
