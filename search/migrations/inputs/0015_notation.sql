-- How text becomes lexemes, for paragraphs and queries alike. The generated vector uses all of this, so every
-- name is schema-qualified, and a migration that changes any of it must rebuild the vectors.
--
-- specr_split gives the parser the words of a text, and after them its notations:
--
--   Use 1-1/2" pipe   ->   Use \x021.5\x03\x01\x01\x01\x01\x01\x02inch\x03\x01 pipe\x06/1.5/inch <is 4 10> /length
--
--   \x02words\x03   what is read in place of the characters that the \x01 after it stand for. All else stands
--                   character for character, so a mark in a headline has its place in the text.
--   \x04 \x05       reserved for the headline's marks
--   \x06            ends the words. Notations follow them, so that they never come between those of a phrase.
--   /1.5/inch       a notation. The parser takes it for a path, and so for one token, which no text can give.
--   /as 1.50        one more plain word, which the notation before it keeps out of phrases
--   <is 4 10>       its span. A query that has this text means this notation. The parser skips it as a tag.
--   <has 4 10>      the span of a notation that finds this text, but that a query does not mean by it
--
-- PostgreSQL keeps 32 compiled patterns for a session, so there must be well under that many here.

-- Spelling -> [unit, kind]. A spelling has no capitals, spaces, hyphens or periods, and `/` for "per".
CREATE FUNCTION public.specr_units() RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT jsonb_object_agg(spelling, jsonb_build_array(split_part(unit, ' ', 1), kind))
FROM (VALUES
    ('length', 'inch inches in " '''', foot feet ft '' lf linearfeet linearfoot linealfeet linealfoot linft,
        yard yards yd yds, mile miles, mil mils, mm millimeter millimeters millimetre millimetres,
        cm centimeter centimeters centimetre centimetres, meter meters metre metres m,
        km kilometer kilometers kilometre kilometres, nm nanometer nanometers,
        micron microns micrometer micrometers micrometre micrometres um µm μm'),
    ('gauge', 'gauge gauges gage gages ga guage, awg, kcmil mcm'),
    ('area', 'sf sqft squarefoot squarefeet squareft sqfeet sqfoot ft², sqin squareinch squareinches sqinches in²,
        sy sqyd sqyds squareyard squareyards yd², acre acres, hectare hectares,
        sqm squaremeter squaremeters squaremetre squaremetres sqmeters m²,
        sqmm squaremm squaremillimeter squaremillimeters mm²'),
    ('volume', 'cf cuft cubicfoot cubicfeet cubicft ft³, cy cuyd cuyds cubicyard cubicyards yd³,
        cuin cubicinch cubicinches in³, cum cubicmeter cubicmeters cubicmetre cubicmetres m³,
        gallon gallons gal gals, quart quarts qt, pint pints, liter liters litre litres l,
        ml milliliter milliliters, gpf gallon/flush gallons/flush gal/flush, lpf liters/flush'),
    ('duration', 'second seconds sec secs, ms millisecond milliseconds msec, minute minutes min mins,
        hour hours hr hrs h, day days, week weeks wk wks, month months mo mos, year years yr yrs'),
    ('temperature', 'fahrenheit f ℉ °f degf degreef degreesf °fahrenheit degreefahrenheit degreesfahrenheit,
        celsius centigrade c ℃ °c degc degreec degreesc °celsius degreecelsius degreescelsius degreescentigrade,
        kelvin k °k degreesk degreeskelvin'),
    ('angle', 'degree degrees deg °'),
    ('percentage', 'percent pct %, ppm parts/million'),
    ('weight', 'pound pounds lb lbs lbf #, ounce ounces oz, ton tons, tonne tonnes, kip kips, gram grams g,
        kg kilogram kilograms kgs, mg milligram milligrams, newton newtons n, kn kilonewton kilonewtons,
        plf pounds/linearfoot pounds/linealfoot lb/ft lbs/ft lbf/ft pounds/foot'),
    ('density', 'pcf pound/cubicfoot pounds/cubicfoot lb/cuft lbs/cuft lb/ft³ lbs/ft³ lbs/cubicfoot lb/cubicfoot'),
    ('pressure', 'psi psig pound/squareinch pounds/squareinch lb/sqin lbs/sqin lbf/sqin lbs/squareinch lb/in²,
        psf pound/squarefoot pounds/squarefoot lb/sqft lbs/sqft lbf/sqft lbs/squarefoot lb/squarefoot lb/ft² lb/sf,
        psia, ksi, pa pascal pascals, kpa kilopascal kilopascals, mpa megapascal megapascals, gpa'),
    ('torque', 'ftlb ftlbs ftlbf footpound footpounds, inlb inlbs inchpound inchpounds'),
    ('flow', 'cfm cubicfeet/minute cubicfoot/minute cuft/min, cfh cubicfeet/hour, cfs cubicfeet/second,
        gpm gallon/minute gallons/minute gal/min, gph gallon/hour gallons/hour gal/hr, gpd gallons/day,
        lps l/s liters/second, lpm l/min liters/minute, perm perms'),
    ('speed', 'fpm feet/minute ft/min, fps feet/second ft/s ft/sec, mph miles/hour mile/hour, kph km/h km/hr,
        mps m/s meters/second, rpm revolutions/minute'),
    ('electrical', 'volt volts v vac vdc, kv kilovolt kilovolts, mv millivolt millivolts,
        amp amps ampere amperes a, ma milliamp milliamps milliampere milliamperes, ka kiloamperes, aic, kaic,
        va voltampere voltamperes, kva, mva, kvar, ohm ohms Ω ω, megohm megohms megaohm megaohms,
        hz hertz, khz kilohertz, mhz megahertz, ghz gigahertz, phase ph'),
    ('power', 'watt watts w, kw kilowatt kilowatts, mw megawatt megawatts, kwh, hp horsepower,
        btu btus btuh btu/h btu/hr btu/hour btus/hour, mbh, joule joules'),
    ('light', 'fc footcandle footcandles ftcandles, lux lx, lumen lumens lm, candela candelas cd'),
    ('sound', 'db decibel decibels dba, sone sones'),
    ('data', 'kbps, mbps, gbps, mb megabyte megabytes, gb gigabyte gigabytes, tb terabyte terabytes')
) AS kinds (kind, units), regexp_split_to_table(units, ',\s*') AS unit, string_to_table(unit, ' ') AS spelling
$$;

-- A word that a number or letter follows -> what it is: a label's usual spelling, or who issues a standard.
-- An issuer that is also a word or a unit counts only in capitals.
CREATE FUNCTION public.specr_names() RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT jsonb_object_agg(spelling, meaning) FROM (
    SELECT spelling, split_part(label, ' ', 1)
    FROM regexp_split_to_table('type types, class classes, grade grades gr, level levels, group groups,
        category categories cat, schedule schedules sch sched, division divisions div, appendix, annex,
        method methods, style, size sizes, zone zones, table tables, figure fig, part, chapter, series, tier, exposure,
        condition, no nos number', ',\s*') AS label, regexp_split_to_table(label, '\s+') AS spelling
    UNION ALL
    SELECT regexp_split_to_table('aabc aace aama aarst aashto aatcc abma abyc acca acgih aci acma acpa adc aeic
        af&pa afbma afi afman afpa aga agma aha aham ahri aia aiha aisc aisi aitc alsc amca ampp ansi apa api apsp
        arema ari arma asa asabe asae asce ashrae asme asnt aspe asse assp astm atis awc awci awi awpa aws awwa
        bhma bia bicsi bifma cagi carb cda cfr cga cgsb cid cisca cispi clfmi cmaa coe comar cpa cpsc cri crrc
        crsi csa cti dasma dhi din dod dodi ecia eia eima ejma epa etl etsi faa fci fema fgia fhwa fips fmg fsc
        gana gri hmma hpva hud iapmo ias ibc icbo icc icea icri iec iecc ieee ies iesna iest ifc igma iiar iicrc
        imsa isa isea isfa iso itu jas jass jcs jec jem jgs jis jwwa kcma mfma mia mpi mss naamm nace naima nasa
        navfac nbs ncma ncrp nebb nec neca nema neta nfpa nfrc nfsi nicet nij niosh nist nofma npa nrca nrmca nsf
        nwwda nzs opnavinst osha pca pci pdca pdi pei ppi pti rcsc rfci rma rus sae scaqmd scte sdi sefa sei sji
        smacna spib spri sspc sti swri tappi tas tcna tema tia tms tpi ubc ufc ul ulc vde wac wdma wmmpa wwpa',
        '\s+'), 'issuer'
    UNION ALL
    SELECT regexp_split_to_table('as bs can doc em en ep er fed fm fs ga gb gs hi mil ps safe sigma', ' '), 'ISSUER'
) AS names (spelling, meaning)
$$;

-- A number word, or a fraction's own character -> its value.
CREATE FUNCTION public.specr_worths() RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '{"zero": 0, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14,
    "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20,
    "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
    "hundred": 100, "thousand": 1000, "half": 0.5, "third": 0.3333333, "quarter": 0.25, "fourth": 0.25,
    "eighth": 0.125, "¼": 0.25, "½": 0.5, "¾": 0.75, "⅓": 0.3333333, "⅔": 0.6666667, "⅛": 0.125,
    "⅜": 0.375, "⅝": 0.625, "⅞": 0.875}'::jsonb;

-- The value of a fraction or of number words, as a decimal.
CREATE FUNCTION public.specr_value(numeral text) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    whole numeric := 0;
    part numeric := 0;
    word text;
    worth numeric;
BEGIN
    IF strpos(numeral, '/') > 0 THEN
        RETURN trim_scale(round(split_part(numeral, '/', 1)::numeric / split_part(numeral, '/', 2)::numeric, 6));
    ELSIF strpos(numeral, '(') > 0 THEN
        RETURN replace(rtrim(split_part(numeral, '(', 2), ')'), ',', '')::numeric;
    END IF;
    FOREACH word IN ARRAY string_to_array(replace(lower(numeral COLLATE "C"), '-', ' '), ' ') LOOP
        worth := public.specr_worths() ->> rtrim(word, 's');
        IF worth IS NULL THEN
            whole := whole + part;
            part := 0;
        ELSIF worth >= 100 OR worth < 1 AND part > 0 THEN
            part := part * worth;
        ELSE
            part := part + worth;
        END IF;
    END LOOP;
    RETURN trim_scale(round(whole + part, 6));
END
$$;

-- The unit that the text after a number starts with: [that much of the text, unit, kind]. After a name, as in
-- UL 10C, a short one is something else.
CREATE FUNCTION public.specr_unit(rest text, next_numeral text, is_named boolean) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    written text := ' ' || split_part(left(rest, 20), ' ', 2);
    spelling text;
    after text;
    rate text;
    unit jsonb;
    is_something_else boolean;
BEGIN
    -- Most often one plain word follows, and that needs no pattern.
    IF NOT starts_with(rest, ' ') OR rtrim(written, 'etaoinsrhldcumfpgwybvkxjqz') <> ' ' OR ltrim(written) IN (
        '', 'deg', 'degree', 'degrees', 'sq', 'square', 'cu', 'cubic', 'lin', 'linear', 'lineal', 'foot', 'feet',
        'ft', 'in', 'inch', 'volt', 'per'
    ) THEN
        written := substring(left(rest, 40) FROM '(?ix)^ \ ?-?\ ? (?: '''' | ["''%#℃℉°]
            | (?:°|deg(?:rees?)?\.?)\ ?(?:[fck]|fahrenheit|celsius|centigrade|kelvin)\M
            | (?: (?:sq|square|cu|cubic|lin|linea[lr])[.\ -]{1,2} | per[ ]
                | (?:f[eo]{2}t|ft|in|inch|volt)[\ -](?=lb|pound|candle|ampere) )? [a-zµμΩ]+[²³]? )');
    END IF;
    spelling := lower(translate(written, ' .-', '') COLLATE "C");
    after := substr(rest, length(written) + 1, 40);

    IF starts_with(after, ' per ') OR starts_with(after, '/') OR starts_with(after, './') THEN
        rate := substring(after FROM '(?i)^(?: per |\.?/)(?:(?:sq|square|cu|cubic|linea[lr])[. ]{1,2})?[a-z]+[²³]?');
        unit := public.specr_units()
            -> (spelling || lower(translate(replace(rate, ' per ', '/'), ' .', '') COLLATE "C"));
        IF unit IS NOT NULL THEN
            RETURN ARRAY[written || rate, unit ->> 0, unit ->> 1];
        END IF;
    END IF;

    unit := public.specr_units() -> spelling;
    is_something_else := CASE
        WHEN unit IS NULL THEN true
        -- 2 "wide" doors, the 1990's, 2#4 bars
        WHEN spelling IN ('"', '#', '''', '''''') THEN
            written <> spelling OR after ~ '^s\M' OR spelling = '#' AND after = '' AND next_numeral IS NOT NULL
        -- 10 ft2
        WHEN after = '' AND next_numeral IN ('2', '3') THEN true
        -- Type 2 in black, 1 in 12, 2 in each room
        WHEN spelling = 'in' THEN
            is_named AND NOT starts_with(after, '.') OR written = ' in' AND after = ' ' AND next_numeral IS NOT NULL
            OR after ~* '(?x)^(?: -(?:place|line|situ) | \ (?:the|an?|each|any|all|every|which|this|these|that|those
                |its|their|accordance|addition|order|lieu|case|place|front|number|total|writing|compliance
                |conformance|section|table|areas?|both|other|such)\M )'
        -- 2 a day, 3M, 304L, 2 A&E, 3 W-12
        WHEN length(spelling) = 1 AND ascii(spelling) BETWEEN 97 AND 122 THEN
            is_named OR written IN (' a', '-a', 'M', ' M', '-M', 'L') OR left(after, 1) IN ('&', '''')
            OR after IN ('', '-') AND next_numeral IS NOT NULL AND length(written) > 1
    END;
    RETURN CASE WHEN is_something_else THEN NULL ELSE ARRAY[written, unit ->> 0, unit ->> 1] END;
END
$$;

-- The notations of a number, by the name that ends the text before it, with # for the number and $ for its
-- end: `/astm/c# <is 0 $> /c# <is 5 $> `. The number starts at `place`.
CREATE FUNCTION public.specr_name(before text, numeral text, place integer) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    letters CONSTANT text := 'etaoinsrhldcumfpgwybvkxjqzASTMCINEFPULDBHORWGVKXJQYZ&';
    lead text := rtrim(before, ' .:#"-');
    gap text := substr(before, length(lead) + 1);
    word text := substr(lead, length(rtrim(lead, letters)) + 1);
    small text := lower(word COLLATE "C");
    meaning text := public.specr_names() ->> small;
    start integer := place - length(gap) - length(word);
    series text := '';
    core text := '';
    issuers text := '';
BEGIN
    IF right(rtrim(gap), 1) = '#' AND (meaning IS NULL OR meaning = 'no') THEN
        RETURN '/no/# <is ' || place - length(gap) + strpos(gap, '#') - 1 || ' $> ';
    ELSIF word = '' OR length(gap) > 2 OR meaning IS NULL AND length(word) > 4 AND small <> 'standard' THEN
        RETURN NULL;
    ELSIF meaning IS NULL OR meaning IN ('no', 'part') THEN
        IF meaning IS NULL AND small NOT IN ('standard', 'std') THEN
            IF gap NOT IN ('', ' ', '-') OR gap = ' ' AND word = small AND (length(word) > 2
                OR word IN ('of', 'to', 'or', 'in', 'at', 'by', 'is', 'be', 'on'))
                OR right(lead, length(word) + 1) = '''' || word
            THEN
                RETURN NULL;
            END IF;
            series := replace(small, '&', '');
            core := '/' || series || '# <is ' || start || ' $> ';
        END IF;
        lead := left(lead, -length(word));
    ELSIF lower(meaning) = 'issuer' THEN
        lead := CASE WHEN gap IN ('', ' ', '-', ' #') THEN before END;
        start := place;
    ELSE
        -- A period ends a sentence, unless it ends a short form.
        RETURN CASE WHEN strpos(gap, '.') = 0 OR length(word) < length(meaning)
                    THEN '/' || meaning || '/# <is ' || start || ' $> ' END;
    END IF;

    -- ANSI/BHMA A156.4 has two issuers.
    DECLARE
        first integer := start;
        rest text;
        issuer text;
    BEGIN
        LOOP
            rest := rtrim(lead, ' /#-');
            issuer := substr(rest, length(rtrim(rest, letters)) + 1);
            EXIT WHEN (CASE public.specr_names() ->> lower(issuer COLLATE "C")
                WHEN 'issuer' THEN true WHEN 'ISSUER' THEN issuer = upper(issuer COLLATE "C") END) IS NOT TRUE;
            issuers := issuers || '/' || replace(lower(issuer COLLATE "C"), '&', '') || '/' || series || '# <is @ $> ';
            first := first - (length(lead) - length(rest)) - length(issuer);
            lead := left(rest, -length(issuer));
        END LOOP;
        IF issuers <> '' THEN
            RETURN replace(issuers, '@', first::text) || core;
        END IF;
    END;

    IF meaning = 'part' AND gap = ' ' OR meaning = 'no' AND (small = 'number' OR starts_with(gap, '.')) THEN
        RETURN '/' || meaning || '/# <is ' || start || ' $> ';
    ELSIF series = '' OR gap = ' ' AND (word IN ('a', 'i') OR length(numeral) < 2 AND length(word) = 1) THEN
        RETURN NULL;
    ELSIF gap = ' ' AND length(word) > 1 THEN
        -- AHU-1 finds AHU 1, but a query for STC 50 must also find "STC of 50".
        RETURN CASE WHEN word = upper(word COLLATE "C") THEN replace(core, '<is', '<has') END;
    ELSIF gap = ' ' AND word = 'A' AND right(rtrim(lead), 1) IN ('', '.', ':') THEN
        RETURN core;
    END IF;
    -- With no issuer named, it may be any issuer's.
    RETURN core || '/any/' || series || '# <has ' || start || ' $> ';
END
$$;

-- The text between the pattern's matches, and the matches, by turns.
CREATE FUNCTION public.specr_cut(body text, pattern text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN pg_catalog.string_to_array(pg_catalog.regexp_replace(body, pattern, E'\x06\\&\x06', 'gi'), E'\x06');

-- \x07 keeps a decimal point until the text's own periods are gone.
CREATE FUNCTION public.specr_read_as(words text, written text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN E'\x02' || pg_catalog.replace(words, '.', E'\x07') || E'\x03'
    || pg_catalog.repeat(E'\x01', pg_catalog.length(written));

CREATE FUNCTION public.specr_notation(lexeme text, role text, start integer, stop integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lexeme || ' <' || role || ' ' || start::text || ' ' || stop::text || '> ';

-- The words that were read as something else. A literal search narrows its candidates by them.
CREATE FUNCTION public.specr_as_written(written text, start integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN public.specr_notation('/as ' || pg_catalog.regexp_replace(written, '[^A-Za-z]+', ' ', 'g'),
                             'has', start, start + pg_catalog.length(written));

-- The notations of 07 84 00, 078400 or 01 32 01.00 10. Three numbers of a table look the same, so they stay words.
CREATE FUNCTION public.specr_section(numeral text, start integer) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    digits CONSTANT text := replace(numeral, ' ', '');
    stop CONSTANT integer := start + length(numeral);
BEGIN
    RETURN concat(
        CASE WHEN digits <> numeral THEN public.specr_notation('/as ' || left(numeral, 8), 'has', start, stop) END,
        public.specr_notation('/section/' || left(digits, 6), 'is', start, start + length(split_part(numeral, '.', 1))),
        CASE WHEN length(digits) > 9 THEN public.specr_notation('/section/' || left(digits, 9), 'has', start, stop) END,
        CASE WHEN length(digits) > 6 THEN public.specr_notation('/section/' || digits, 'is', start, stop) END);
END
$$;

-- What else finds a quantity: its kind, and the numbers that share its unit, which wait with # in its place.
CREATE FUNCTION public.specr_with_unit(sign text, value text, unit text[], waiting text, start integer, stop integer)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN pg_catalog.replace(waiting, '#', unit[2]) || CASE
    WHEN unit[3] = 'temperature' THEN pg_catalog.replace(pg_catalog.replace(waiting, '#', 'degree'), '<is', '<has')
        || public.specr_notation('/' || sign || value || '/degree', 'has', start, stop)
    WHEN unit[2] = 'awg' THEN public.specr_notation('/no/' || value, 'has', start, stop)
    -- Apart from temperatures, this is mostly a tolerance.
    WHEN sign <> '' AND unit[3] <> 'angle' THEN
        public.specr_notation('/' || value || '/' || unit[2], 'has', start, stop)
    ELSE ''
END || '/' || unit[3] || ' ';

-- Text and numerals by turns -> [the text with each number and unit in one spelling, its notations].
CREATE FUNCTION public.specr_read_numbers(pieces text[]) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- It grows by one item in each assignment: any more would copy it.
    notations text[] := '{}';
    at integer := 2;
    -- This number: the text before it that the last one has not taken, its span, and the text after it.
    gap text := pieces[1];
    start integer;
    stop integer := 0;
    numeral text;
    rest text;
    -- The gap as a word that may join two numbers.
    link text;
    is_digits boolean;
    value text;
    words text;
    sign text;
    name text;
    suffix text;
    unit text[];
    spelling text;
    -- The number before it.
    last_start integer;
    last_value text;
    last_name text;
    last_unit text;
    -- Notations that wait for the unit at the end of a range or list, with # for it.
    waiting text := '';
    -- Where the notation of the last number's feet stands.
    feet integer;
BEGIN
    WHILE at < cardinality(pieces) LOOP
        -- Its value.
        numeral := pieces[at];
        rest := pieces[at + 1];
        IF starts_with(numeral, '.') AND (gap = '' AND at > 2 OR gap ~ '[[:alpha:].)]$') THEN
            -- No.4
            gap := gap || '.';
            pieces[at - 1] := pieces[at - 1] || '.';
            numeral := substr(numeral, 2);
        END IF;
        start := stop + length(gap);
        link := CASE WHEN at > 2 AND length(gap) < 11 THEN lower(btrim(gap, ' -.') COLLATE "C") END;
        is_digits := ascii(numeral) <= 57 AND (strpos(numeral, '/') = 0 OR right(numeral, 2) = '/0');
        value := CASE
            WHEN NOT is_digits THEN public.specr_value(numeral)::text
            WHEN starts_with(numeral, '.') THEN '0' || numeral
            ELSE replace(replace(numeral, ',', ''), '/0', 'aught')
        END;

        -- The name before it.
        IF link IN ('x', 'by') OR NOT is_digits OR gap = '' THEN
            name := NULL;
        ELSIF last_name IS NULL THEN
            name := public.specr_name(right(gap, 32), numeral, start);
        ELSIF gap IN ('-', ':') AND length(last_value) < 30 AND length(last_name) < 300 THEN
            -- A part or an edition: UFC 3-600-01, ACI 318-19.
            name := replace(last_name, '#', last_value || '-#');
        ELSIF value = last_value AND starts_with(gap, '/') AND length(gap) < 4 AND upper(left(rest, 1)) = 'M' THEN
            -- The metric twin of C150/C150M is no word of its own.
            pieces[at - 1] := left(pieces[at - 1], -length(gap)) || repeat(' ', length(gap));
            name := last_name;
            words := '';
        ELSIF split_part(last_name, '/', 3) LIKE '# %' AND (link IN ('or', 'and', '/', ', or', ', and')
            OR link = ',' AND rest IN (', ', ', or ', ', and ', ' or ', ' and ')) AND NOT starts_with(rest, ' CFR')
        THEN
            -- Grade 40 or 60, NFPA 90A and 90B
            name := split_part(last_name, '#', 1) || '# <is ' || start || ' $> ';
        ELSE
            name := public.specr_name(right(gap, 32), numeral, start);
        END IF;

        -- The fraction of 1-1/2, and then a unit or else a suffix.
        IF name IS NULL AND length(numeral) < 4 AND rest IN ('', '-', ' ', ' - ', '- ', ' -', ' and ') AND is_digits
            AND pieces[at + 2] ~ '^(?:[¼-¾⅓-⅞]|[0-9]+/[1-9])' AND numeral ~ '^[0-9]+$'
        THEN
            value := (numeral::numeric + public.specr_value(pieces[at + 2]))::text;
            numeral := numeral || rest || pieces[at + 2];
            pieces[at + 1] := pieces[at - 1];
            pieces[at - 1] := '';
            pieces[at] := '';
            at := at + 2;
            rest := pieces[at + 1];
        END IF;
        unit := CASE WHEN rest NOT IN ('', '.', ' ', ', ', '-') THEN
            public.specr_unit(rest, pieces[at + 2], name IS NOT NULL OR ascii(numeral) BETWEEN 65 AND 122)
        END;
        IF unit IS NULL AND is_digits AND ascii(rest) >= 65 THEN
            suffix := substring(left(rest, 4) FROM '^[A-Za-z]{1,2}(?![[:alpha:]])');
            -- 70E is not 70, but the letters of 2x4 and 208Y/120 only join two numbers.
            IF suffix IS NOT NULL AND NOT (at + 2 < cardinality(pieces)
                AND (lower(rest) IN ('x', 'by', 'y/') OR lower(rest) = 'x ' AND name IS NULL))
            THEN
                -- An M marks the metric twin of the same standard.
                IF name IS NULL OR upper(suffix) <> 'M' THEN
                    value := value || lower(suffix COLLATE "C");
                END IF;
                numeral := numeral || suffix;
                rest := substr(rest, length(suffix) + 1);
            END IF;
        END IF;
        stop := start + length(numeral);

        -- The number as words of the text.
        IF right(value, 1) = '0' AND strpos(value, '.') > 0 AND name IS NULL
            AND (unit IS NOT NULL OR starts_with(value, '0.'))
        THEN
            -- 1.50 inches is 1.5 inches, but paragraph 3.10 is not 3.1.
            notations := notations || public.specr_notation('/as ' || value, 'has', start, stop);
            value := rtrim(rtrim(value, '0'), '.');
        END IF;
        IF length(numeral) >= 6 AND (unit IS NULL OR strpos(numeral, ' ') > 0)
            AND numeral ~ '^[0-4][0-9](?: [0-9]{2} |[0-9]{2})[0-9]{2}(?:\.[0-9]{2}(?: [0-9]{2})?)?$'
        THEN
            notations := notations || public.specr_section(numeral, start);
            value := replace(numeral, ' ', '');
            words := left(value, 6) || ' ' || substr(value, 8, 2) || ' ' || substr(value, 10);
            value := right(numeral, 2);
            name := NULL;
            unit := CASE WHEN length(unit[1]) > 3 THEN unit END;
        ELSIF gap = ' ' AND length(numeral) = 4 AND last_name IS NULL AND unit IS NULL AND start - last_start = 3
            AND last_value || value ~ '^[0-4][0-9]{5}$'
        THEN
            -- 07 8400
            notations := notations || (public.specr_notation('/as ' || last_value || value, 'has', last_start, stop)
                || public.specr_notation('/section/' || last_value || value, 'is', last_start, stop));
        ELSIF unit IS NULL AND strpos(numeral, ' ') + strpos(numeral, '-') > 0 THEN
            -- A query must not take 1 1/2 or twenty-eight apart.
            notations := notations || public.specr_notation('/as ' || value, 'is', start, stop);
        END IF;
        pieces[at] := public.specr_read_as(coalesce(words, value), numeral);
        words := NULL;
        IF ascii(numeral) BETWEEN 65 AND 122 OR ascii(right(numeral, 1)) BETWEEN 65 AND 122 THEN
            notations := notations || public.specr_as_written(numeral, start);
        END IF;

        -- Its sign.
        sign := '';
        IF right(gap, 1) = '-' AND (right(gap, 2) IN (' -', '(-', '[-') OR start = 1) AND link IS DISTINCT FROM '' THEN
            sign := 'minus';
            start := start - 1;
            pieces[at] := public.specr_read_as('minus', '-') || pieces[at];
            pieces[at - 1] := left(pieces[at - 1], -1);
        ELSIF lower(right(gap, 6) COLLATE "C") = 'minus ' AND lower(right(gap, 9) COLLATE "C") <> 'or minus ' THEN
            sign := 'minus';
            start := start - 6;
        END IF;

        -- What it makes with the number before it: a size, a range or a list.
        IF link IN ('x', 'by') THEN
            notations := notations || public.specr_notation('/' || last_value || 'x' || value, 'is', last_start, stop);
        END IF;
        IF last_unit IS NOT NULL OR link IS NULL OR starts_with(gap, '.') OR length(waiting) > 400 OR NOT (
            link = '' AND strpos(gap, '-') > 0
            -- "Two, 9 mm bolts" is no list.
            OR link = ',' AND (unit IS NULL OR starts_with(gap, '-') OR strpos(waiting, '> /') > 0)
            OR link IN ('to', 'through', 'thru', 'or', 'and', ', or', ', and', '/', 'y/', 'x', 'by', '~',
                        'to +', 'and +', 'to plus', 'to minus')
        ) THEN
            waiting := '';
        END IF;

        IF name IS NOT NULL THEN
            -- The 2 of "size 2 inch" belongs to the unit.
            notations := notations || replace(replace(
                CASE WHEN unit IS NULL THEN name ELSE replace(name, '<is', '<has') END, '#',
                CASE WHEN starts_with(name, '/division/') AND length(value) = 2 THEN ltrim(value, '0') ELSE value END
            ), '$', stop::text);
        END IF;

        IF unit IS NULL THEN
            pieces[at + 1] := rest;
            IF name IS NULL THEN
                waiting := waiting || public.specr_notation('/' || sign || value || '/#', 'is', start, stop);
            END IF;
            IF strpos(lower(left(rest, 32) COLLATE "C"), ' day') > 0
                AND rest ~* '^[ -](?:(?:calendar|working|work|business|consecutive|full|successive) )+days?\M'
            THEN
                notations := notations || (replace(waiting, '#', 'day') || '/duration ');
            END IF;
        ELSE
            rest := substr(rest, length(unit[1]) + 1);
            stop := stop + length(unit[1]);
            spelling := ltrim(unit[1], ' -');
            -- "Pounds per square inch" keeps its words.
            IF unit[3] = 'temperature' OR translate(spelling, ' -./', '') = spelling THEN
                pieces[at + 1] := repeat(' ', length(unit[1]) - length(spelling)) || public.specr_read_as(
                    CASE unit[3] WHEN 'temperature' THEN 'degrees ' || left(unit[2], 1) ELSE unit[2] END, spelling
                ) || rest;
                IF lower(spelling COLLATE "C") NOT IN (unit[2], '"', '%', 'inches', 'degrees f', 'degrees c')
                    AND (lower(spelling COLLATE "C") <> unit[2] || 's' OR length(spelling) < 4)
                THEN
                    notations := notations || public.specr_as_written(spelling, stop - length(spelling));
                END IF;
            END IF;

            IF unit[2] = 'inch' AND last_unit = 'foot' AND gap IN ('', ' ', '-', ' - ', '. ', '.-', ' -', '- ')
                AND last_value ~ '^[0-9]{1,4}$' AND value ~ '^(?:[0-9]|1[01])(?:\.[0-9]{1,6})?$'
            THEN
                -- 6'-8" is neither 6 feet nor 8 inches.
                notations[feet] := public.specr_notation(
                    '/' || last_value::numeric * 12 + value::numeric || '/inch', 'is', last_start, stop
                ) || CASE value
                    WHEN '0' THEN public.specr_notation('/' || last_value || '/foot', 'is', last_start, stop) ELSE ''
                END;
            ELSE
                notations := notations || public.specr_with_unit(sign, value, unit, waiting, start, stop);
                notations := notations
                    || public.specr_notation('/' || sign || value || '/' || unit[2], 'is', start, stop);
                feet := cardinality(notations);
            END IF;
        END IF;

        last_start := start;
        last_value := value;
        last_name := CASE WHEN unit IS NULL THEN name END;
        last_unit := unit[2];
        gap := rest;
        at := at + 2;
    END LOOP;
    RETURN ARRAY[array_to_string(pieces, ''), array_to_string(notations, '')];
END
$$;

-- Text and lettered labels by turns -> their notations: Class A, Type I or II, shall not.
CREATE FUNCTION public.specr_read_labels(pieces text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    notations text[] := '{}';
    place integer := 0;
    start integer;
    label text;
    word text;
BEGIN
    FOR at IN 2 .. cardinality(pieces) BY 2 LOOP
        place := place + length(pieces[at - 1]);
        start := place;
        label := NULL;
        FOREACH word IN ARRAY string_to_array(translate(pieces[at], ':",/-', '     '), ' ') LOOP
            place := place + length(word);
            IF label IS NULL THEN
                label := coalesce(public.specr_names() ->> lower(word COLLATE "C"), lower(word COLLATE "C"));
            -- After a word that is also a verb, or later in a list, a small `a` is the article: size a pump.
            ELSIF word = 'a'
                AND (start IS NULL OR label NOT IN ('type', 'class', 'category', 'division', 'appendix', 'method'))
            THEN
                NULL;
            ELSIF lower(word COLLATE "C") NOT IN ('', 'or', 'and') THEN
                notations := notations || public.specr_notation(
                    '/' || label || '/' || lower(word COLLATE "C"), 'is', coalesce(start, place - length(word)), place);
                start := NULL;
            END IF;
            place := place + 1;
        END LOOP;
        place := place - 1;
    END LOOP;
    RETURN array_to_string(notations, '');
END
$$;

-- A long pattern is slow even to start, so a short one first tells whether it can match.
CREATE OR REPLACE FUNCTION public.specr_split(body text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    labels CONSTANT text := '(?x) \m(?:
        (?:shall|must|may)\ +not\M
      | (?:types?|class(?:es)?|grades?|levels?|groups?|category|division|appendix|annex|methods?|style|size|zone
           |table|part|exposure|condition|schedule)
        [\ :-]{1,2}"?(?:[a-z]|[ivx]{2,4}|[ivx]{1,3}[ab])\M(?![&'']|\.[a-z])
        (?:(?:,?\ (?:or|and)\ |,\ |/)(?:[a-z]|[ivx]{2,4})\M(?![&'']|\.[a-z]|[\ -]?[0-9]))* )';
    digits CONSTANT text := '(?x) [0-9]*\.?[0-9]+(?:\.[0-9]+)* | [0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?';
    sections CONSTANT text := '| [0-4][0-9]\ [0-9]{2}\ [0-9]{2}(?:\.[0-9]{2}(?:\ [0-9]{2})?)?(?![0-9]|\.[0-9])
      | [0-4][0-9]{5}\.[0-9]{2}\ [0-9]{2}(?![0-9]|\.[0-9])';
    fractions CONSTANT text := '| [¼-¾⅓⅔⅛-⅞]
      | (?:1/[2-9]|1/[1-9][0-9]{1,2}|2/3|3/4|[357]/8|[0-9]?[13579]/(?:16|32|64)|[1-4]/0)(?![0-9]|/[0-9])';
    number_words CONSTANT text := '| \m(?:
        (?:one|two|three|four|five|six|seven|eight|nine)(?:[\ -](?:hundred|thousand))?
        (?:-(?:half|thirds?|quarters?|fourths?|eighths?) | \ (?:half|quarters?)
           | [\ -]and[\ -](?:a|one)[\ -](?:half|quarter))?
      | zero|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen
      | (?:(?:one|two|three)[\ -]hundred\ (?:and\ )?)?(?:twen|thir|for|fif|six|seven|eigh|nine)ty
        (?:[\ -](?:one|two|three|four|five|six|seven|eight|nine))?
      | (?:half|quarter)(?=[\ -](?:inch|hour))
      )\M(?:\ ?\([0-9]{1,4}\))?';
    is_plain CONSTANT boolean := body !~ '[^A-Za-z ,]';
    has_number_words boolean;
    pieces text[];
    notations text := '';
BEGIN
    -- Most headings and titles, which every paragraph below them repeats. Each label and each number word of the
    -- patterns above must be among these keys.
    IF is_plain AND NOT (public.specr_names() || public.specr_worths() - 'a' || '{"not": 0}')
        ?| string_to_array(replace(lower(body COLLATE "C"), ',', ' '), ' ')
    THEN
        RETURN body;
    ELSIF NOT is_plain THEN
        IF body ~ '[^ -~]' THEN
            body := translate(body, E'\x01\x02\x03\x04\x05\x06\x07\t\n\r\u00a0\u2009\u202f‐‑–−“”″’′⁄º˚×',
                              E'             ----"""\'\'/°°x');
        END IF;
        IF strpos(body, '"') > 0 THEN
            -- The quote that closes "Type 2" is no inch mark, but the one inside "5/8" board" is.
            body := regexp_replace(
                body, '((?:^|[ (\[-])"[^"]*[0-9])"(?![^"]*[^ 0-9"(\[-]"(?![[:alnum:]]))', '\1 ', 'g');
        END IF;
    END IF;

    IF body ~* '[ :"-](?:[a-z]|[ivx]+[ab]?|not)\M' AND body ~* '(?x) (?:ll|st|ay)\ +not
        | (?:ype|ass|ade|vel|oup|ory|sion|dix|nex|hod|yle|ize|one|ble|art|ure|ition|ule)e?s?[\ :"-]+(?:[a-z]|[ivx]+[ab]?)\M'
    THEN
        notations := public.specr_read_labels(public.specr_cut(body, labels));
    END IF;

    has_number_words := body ~* '(?x)\m(?:one\M|tw[oe]|three|thirt|four|fi[vf]|six|seven|eigh|nine|ten\M|eleve|forty
        |zero|half|quarter)';
    IF has_number_words OR NOT is_plain AND body ~ '[0-9¼-¾⅓-⅞]' THEN
        pieces := public.specr_read_numbers(public.specr_cut(body, CASE
            WHEN has_number_words THEN digits || sections || fractions || number_words
            WHEN body ~ '[0-9]/[0-9]|[¼-¾⅓-⅞]|[0-9] [0-9]{2}' THEN digits || sections || fractions
            ELSE digits
        END));
        body := pieces[1];
        notations := notations || pieces[2];
    END IF;

    -- Each of these would join its neighbours into a compound, host, path, address, tag or entity.
    body := replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(body,
        '-', ' '), '_', ' '), '.', ','), '/', ' '), '+', ' '), '@', ' '), '<', ' '), '&', ' '), '~', ' '),
        E'\x07', '.');
    RETURN CASE WHEN notations = '' THEN body ELSE body || E'\x06' || notations END;
END
$$;

-- PostgreSQL cannot inline this as SQL, and would start an executor for each call.
CREATE OR REPLACE FUNCTION public.specr_upper_headings(path text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN array_to_string(path[:cardinality(path) - 1], ' ');
END
$$;
