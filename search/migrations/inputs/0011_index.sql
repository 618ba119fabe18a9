-- Packs a revision's row of search_revisionindex, which search/engine/index/stored.py reads.

-- A plan is kept for the session, and one made while the tables were small would scan them once large.
CREATE OR REPLACE FUNCTION public.specr_index_revisions(revision_ids integer[]) RETURNS void
LANGUAGE plpgsql STRICT SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off
SET work_mem = '64MB' AS $$
DECLARE
    -- Neither ASCII nor common punctuation.
    unusual CONSTANT text := '[^\x01-\x7f\u00a0°®™–—‘’“”…]';
    revision integer;
    size integer;
    -- Of an ordinal's four bytes, the first that is stored.
    first_byte integer;
    records bytea;
    lexemes text;
    counts bytea;
    postings bytea;
    words text;
BEGIN
    -- Without this, two writers of one revision would each index a state that lacks the other's change.
    PERFORM FROM search_revision WHERE id = ANY (revision_ids) ORDER BY id FOR NO KEY UPDATE;

    FOREACH revision IN ARRAY revision_ids LOOP
        DELETE FROM search_revisionindex WHERE revision_id = revision;

        SELECT count(*), string_agg(
                   int8send(id)
                   || int8send(hashtextextended(concat(text, E'\n', next_text), 0))
                   || int2send(least(length(ts_filter(search_vector, '{a}')), 32767)::smallint)
                   || int2send(least(length(ts_filter(search_vector, '{b}')), 32767)::smallint)
                   || int2send(coalesce(part, 0::smallint))
                   || int2send((hidden::integer + 2 * (node_type = 'note')::integer + 4 * is_reference::integer
                                + 8 * is_heading::integer + 16 * (node_type = 'spec')::integer
                                + 32 * (octet_length(text) > 500 AND EXISTS (
                                    SELECT FROM unnest(search_vector)
                                    WHERE cardinality(positions) >= 255 OR 16383 = ANY (positions)
                                ))::integer
                                + 64 * (octet_length(text) > length(text)
                                        AND text ~ ('[A-Za-z]' || unusual || '|' || unusual || '[A-Za-z]'))::integer
                               )::smallint),
                   '' ORDER BY position)
        INTO size, records
        FROM (
            SELECT *, CASE WHEN is_heading THEN lead(text) OVER (ORDER BY position) END AS next_text
            FROM search_paragraph WHERE revision_id = revision
        ) AS paragraph;
        CONTINUE WHEN size = 0;
        first_byte := CASE WHEN size < 65536 THEN 3 ELSE 1 END;

        WITH paragraph AS (
            SELECT substr(int4send((row_number() OVER (ORDER BY position))::integer - 1), first_byte) AS ordinal,
                   -- The last position of the text's opening.
                   (least(length(ts_filter(search_vector, '{a}')), 255) / 5)::smallint AS opening,
                   search_vector, node_type, article_kind
            FROM search_paragraph WHERE revision_id = revision
        ), list AS (
            SELECT lexeme COLLATE "C", count(*)::integer AS length, string_agg(ordinal || CASE
                -- Most lexemes occur once.
                WHEN cardinality(positions) = 1 THEN CASE ascii(weights[1])
                    WHEN 65 THEN CASE WHEN positions[1] <= opening THEN int2send('32') ELSE int2send('1') END
                    WHEN 66 THEN int2send('256') WHEN 67 THEN int2send('2048') ELSE int2send('8192') END
                ELSE int2send((least(cardinality(array_positions(weights, 'A'))
                                     - least(width_bucket(opening, positions), 7), 31)
                    + 32 * least(width_bucket(opening, positions), 7)
                    + CASE WHEN weights[cardinality(weights)] = 'A' THEN 0 ELSE
                        256 * least(cardinality(array_positions(weights, 'B')), 7)
                        + 2048 * least(cardinality(array_positions(weights, 'C')), 3)
                        + 8192 * least(cardinality(array_positions(weights, 'D')), 3) END)::smallint)
                END, '') AS packed
            FROM paragraph, unnest(search_vector) GROUP BY 1
            UNION ALL
            SELECT lexeme COLLATE "C", count(*)::integer, string_agg(ordinal || int2send('1'), '')
            FROM (SELECT ordinal, unnest(ARRAY['type ' || node_type, 'kind ' || article_kind]) FROM paragraph)
                AS kind (ordinal, lexeme)
            GROUP BY 1
        )
        SELECT string_agg(lexeme, E'\n'), string_agg(substr(int4send(length), first_byte), ''),
               string_agg(packed, '')
        INTO lexemes, counts, postings FROM list;

        -- Splitting at spaces is cheap, and leaves a fifth of the text for the patterns.
        WITH chunk AS (
            SELECT DISTINCT string_to_table(text, ' ') COLLATE "C" AS text
            FROM search_paragraph WHERE revision_id = revision
        ), word AS (
            SELECT DISTINCT string_to_table(
                regexp_replace(lower(text COLLATE "default"), '[^[:alpha:] ]+', ' ', 'g') COLLATE "C", ' ') AS text
            FROM (SELECT string_agg(text, ' ') FROM chunk) AS joined (text)
        ), compound AS (
            SELECT DISTINCT '-' || pair[1] || '-' || pair[2] COLLATE "C" AS text
            FROM (SELECT string_agg(text, ' ') FROM chunk WHERE text LIKE '%_-_%') AS joined (text),
                 regexp_matches(lower(text COLLATE "default"), '([[:alpha:]]+)-([[:alpha:]]+)', 'g') AS pair
        )
        SELECT string_agg(text, ' ') INTO words
        FROM (SELECT text FROM word WHERE length(text) > 2 UNION ALL SELECT text FROM compound) AS both_kinds;

        INSERT INTO search_revisionindex (revision_id, version, size, paragraphs, lexemes, counts, postings, words)
        VALUES (revision, uuid_hash_extended(gen_random_uuid(), 0), size, records, lexemes, counts, postings,
                coalesce(words, ''));
    END LOOP;
    PERFORM public.specr_stamp('specs');
END
$$;
