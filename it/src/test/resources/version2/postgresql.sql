SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA version2;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE version2.crawl (
    revision bigint NOT NULL,
    pages bigint NOT NULL,
    folder_changed boolean DEFAULT false NOT NULL,
    refreshing boolean DEFAULT false NOT NULL
);
CREATE TABLE version2.crawler (
    id bigint NOT NULL,
    expires timestamp with time zone NOT NULL,
    lease interval NOT NULL
);
CREATE TABLE version2.fingerprint (
    hash bigint NOT NULL,
    pages integer NOT NULL
);
CREATE TABLE version2.host (
    name text NOT NULL,
    rests_until timestamp with time zone NOT NULL,
    deferred_until bigint DEFAULT 0 NOT NULL
);
CREATE TABLE version2.page (
    id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    status integer NOT NULL,
    depth integer NOT NULL,
    fetched_at bigint NOT NULL,
    content_type text NOT NULL,
    charset text NOT NULL,
    file text,
    title text NOT NULL,
    text text NOT NULL,
    raw bytea NOT NULL,
    gone text
);
ALTER TABLE version2.page ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version2.page_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version2.setting (
    id bigint NOT NULL,
    name text NOT NULL,
    value text NOT NULL
);
ALTER TABLE version2.setting ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version2.setting_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version2.site (
    id bigint NOT NULL,
    name text NOT NULL
);
ALTER TABLE version2.site ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version2.site_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version2.skip (
    id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    reason text NOT NULL,
    kind integer NOT NULL,
    depth integer NOT NULL,
    public_only boolean NOT NULL,
    found_on text,
    vouched boolean DEFAULT false NOT NULL,
    site text
);
ALTER TABLE version2.skip ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version2.skip_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version2.task (
    id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    host text NOT NULL,
    kind integer NOT NULL,
    depth integer NOT NULL,
    public_only boolean NOT NULL,
    parent_words bigint DEFAULT 0 NOT NULL,
    alike_ancestors integer DEFAULT 0 NOT NULL,
    parent_repeats boolean DEFAULT false NOT NULL,
    state text DEFAULT 'new'::text NOT NULL,
    owner bigint,
    round integer DEFAULT 0 NOT NULL,
    roles integer DEFAULT 0 NOT NULL,
    status integer,
    error text,
    message text,
    skip text,
    answered_by bytea,
    etag text,
    last_modified text,
    changed_at bigint DEFAULT 0 NOT NULL,
    finished_at bigint,
    vouched boolean DEFAULT false NOT NULL,
    skip_site text,
    retry_at bigint,
    links_left_out integer DEFAULT 0 NOT NULL,
    unlinked boolean DEFAULT false NOT NULL,
    needed boolean DEFAULT false NOT NULL,
    found_on text,
    file text,
    sha256 text
);
ALTER TABLE version2.task ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version2.task_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version2.turn (
    host text NOT NULL,
    owner bigint NOT NULL,
    held integer NOT NULL,
    wanted integer NOT NULL,
    sending boolean NOT NULL,
    since timestamp with time zone NOT NULL
);
CREATE TABLE version2.weft_schema (
    version integer
);
INSERT INTO version2.crawl VALUES (111831049483107020, 4, false, true);
INSERT INTO version2.fingerprint VALUES (-8576671754012795124, 1);
INSERT INTO version2.fingerprint VALUES (-3939439726702550481, 1);
INSERT INTO version2.fingerprint VALUES (5889903388478497665, 1);
INSERT INTO version2.fingerprint VALUES (-5239173059708210434, 1);
INSERT INTO version2.fingerprint VALUES (-3069106948543277099, 1);
INSERT INTO version2.fingerprint VALUES (1252671361168253022, 1);
INSERT INTO version2.fingerprint VALUES (-7677694148496177798, 1);
INSERT INTO version2.fingerprint VALUES (5697336809296870730, 1);
INSERT INTO version2.fingerprint VALUES (-7968027024612122677, 1);
INSERT INTO version2.fingerprint VALUES (-8214359270486379552, 1);
INSERT INTO version2.page OVERRIDING SYSTEM VALUE VALUES (4, '\x59a697ada8732a50c972fcb683e17f29', 'http://site.test/gone', 200, 1, 1798896134289, 'text/html', 'UTF-8', NULL, 'gone', '', '\x3c7469746c653e676f6e653c2f7469746c653e', '404');
INSERT INTO version2.page OVERRIDING SYSTEM VALUE VALUES (3, '\xc854f8f6148dd7091b2b9d27adc16cc5', 'http://site.test/kept', 200, 1, 1798896135761, 'text/html', 'UTF-8', NULL, 'kept', 'to /typo to /deep', '\x3c7469746c653e6b6570743c2f7469746c653e3c6120687265663d272f7479706f273e746f202f7479706f3c2f613e203c6120687265663d272f64656570273e746f202f646565703c2f613e20', NULL);
INSERT INTO version2.page OVERRIDING SYSTEM VALUE VALUES (5, '\x0078ee56919f49dbd69b7ee75a54ab23', 'http://site.test/leaving', 200, 1, 1798896135763, 'text/html', 'UTF-8', NULL, 'leaving', '', '\x3c7469746c653e6c656176696e673c2f7469746c653e', NULL);
INSERT INTO version2.page OVERRIDING SYSTEM VALUE VALUES (2, '\x0484b8823fb5a250db8e0abbdd0468c8', 'http://site.test/edited', 200, 1, 1798896135763, 'text/html', 'UTF-8', NULL, 'edited', '', '\x3c7469746c653e6564697465643c2f7469746c653e', NULL);
INSERT INTO version2.page OVERRIDING SYSTEM VALUE VALUES (1, '\x3596f0e6aef39e5176f050bab7640b69', 'http://site.test/', 200, 0, 1798896135763, 'text/html', 'UTF-8', NULL, 'home', 'to /kept to /edited to /gone to /leaving to /typo to http://other.test/refuses to http://other.test/fine', '\x3c7469746c653e686f6d653c2f7469746c653e3c6120687265663d272f6b657074273e746f202f6b6570743c2f613e203c6120687265663d272f656469746564273e746f202f6564697465643c2f613e203c6120687265663d272f676f6e65273e746f202f676f6e653c2f613e203c6120687265663d272f6c656176696e67273e746f202f6c656176696e673c2f613e203c6120687265663d272f7479706f273e746f202f7479706f3c2f613e203c6120687265663d27687474703a2f2f6f746865722e746573742f72656675736573273e746f20687474703a2f2f6f746865722e746573742f726566757365733c2f613e203c6120687265663d27687474703a2f2f6f746865722e746573742f66696e65273e746f20687474703a2f2f6f746865722e746573742f66696e653c2f613e20', NULL);
INSERT INTO version2.setting OVERRIDING SYSTEM VALUE VALUES (4, 'check-links', 'true');
INSERT INTO version2.setting OVERRIDING SYSTEM VALUE VALUES (5, 'delay', '0');
INSERT INTO version2.setting OVERRIDING SYSTEM VALUE VALUES (6, 'depth', '1');
INSERT INTO version2.site OVERRIDING SYSTEM VALUE VALUES (1, 'site.test');
INSERT INTO version2.skip OVERRIDING SYSTEM VALUE VALUES (1, '\xbb494efa23d52ee7f523dbae1d700ea0', 'http://other.test/refuses', 'off_site', 2, 1, true, 'http://site.test/', false, 'other.test');
INSERT INTO version2.skip OVERRIDING SYSTEM VALUE VALUES (2, '\x728a902b13a0c5ad6f90ab3c4a2db2b8', 'http://other.test/fine', 'off_site', 2, 1, true, 'http://site.test/', false, 'other.test');
INSERT INTO version2.skip OVERRIDING SYSTEM VALUE VALUES (3, '\xfe0ecbcd445fb93078a1743dc115f375', 'http://site.test/deep', 'depth', 2, 2, true, 'http://site.test/kept', false, NULL);
INSERT INTO version2.skip OVERRIDING SYSTEM VALUE VALUES (4, '\x13c732c9eccd3aee7539ed4a8b2d3206', 'http://site.test/typo', 'depth', 2, 2, true, 'http://site.test/kept', false, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (4, '\x59a697ada8732a50c972fcb683e17f29', 'http://site.test/gone', 'site.test', 2, 1, true, -5239173059708210434, 1, false, 'failed', 7209336533945864340, 3, 3, 404, NULL, NULL, NULL, '\x59a697ada8732a50c972fcb683e17f29', NULL, NULL, 0, 1798896135702, false, NULL, NULL, 0, false, false, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (2, '\xc854f8f6148dd7091b2b9d27adc16cc5', 'http://site.test/kept', 'site.test', 2, 1, true, -5239173059708210434, 1, false, 'done', 7209336533945864340, 3, 3, 200, NULL, NULL, NULL, '\xc854f8f6148dd7091b2b9d27adc16cc5', '"1"', NULL, 0, 1798896135765, false, NULL, NULL, 0, false, false, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (5, '\x0078ee56919f49dbd69b7ee75a54ab23', 'http://site.test/leaving', 'site.test', 2, 1, true, -5239173059708210434, 1, false, 'done', 7209336533945864340, 3, 3, 200, NULL, NULL, NULL, '\x0078ee56919f49dbd69b7ee75a54ab23', '"1"', NULL, 0, 1798896135765, false, NULL, NULL, 0, false, false, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (3, '\x0484b8823fb5a250db8e0abbdd0468c8', 'http://site.test/edited', 'site.test', 2, 1, true, -5239173059708210434, 1, false, 'done', 7209336533945864340, 3, 3, 200, NULL, NULL, NULL, '\x0484b8823fb5a250db8e0abbdd0468c8', '"1"', NULL, 0, 1798896135765, false, NULL, NULL, 0, false, false, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (1, '\x3596f0e6aef39e5176f050bab7640b69', 'http://site.test/', 'site.test', 0, 0, false, 0, 0, false, 'done', 7209336533945864340, 3, 3, 200, NULL, NULL, NULL, '\x3596f0e6aef39e5176f050bab7640b69', '"1"', NULL, 0, 1798896135765, true, NULL, NULL, 0, false, false, NULL, NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (13, '\x13c732c9eccd3aee7539ed4a8b2d3206', 'http://site.test/typo', 'site.test', 2, 1, true, -5239173059708210434, 1, false, 'failed', 7209336533945864340, 1, 0, 404, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1798896135808, false, NULL, NULL, 0, false, false, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (14, '\xbb494efa23d52ee7f523dbae1d700ea0', 'http://other.test/refuses', 'other.test', 4, 1, true, 0, 0, false, 'failed', 7209336533945864340, 1, 0, 999, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1798896135808, false, NULL, NULL, 0, false, true, 'http://site.test/', NULL, NULL);
INSERT INTO version2.task OVERRIDING SYSTEM VALUE VALUES (15, '\x728a902b13a0c5ad6f90ab3c4a2db2b8', 'http://other.test/fine', 'other.test', 4, 1, true, 0, 0, false, 'done', 7209336533945864340, 1, 0, 200, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1798896135808, false, NULL, NULL, 0, false, true, 'http://site.test/', NULL, NULL);
INSERT INTO version2.weft_schema VALUES (2);
SELECT pg_catalog.setval('version2.page_id_seq', 9, true);
SELECT pg_catalog.setval('version2.setting_id_seq', 6, true);
SELECT pg_catalog.setval('version2.site_id_seq', 1, true);
SELECT pg_catalog.setval('version2.skip_id_seq', 7, true);
SELECT pg_catalog.setval('version2.task_id_seq', 15, true);
ALTER TABLE ONLY version2.crawler
    ADD CONSTRAINT crawler_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.fingerprint
    ADD CONSTRAINT fingerprint_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY version2.host
    ADD CONSTRAINT host_pkey PRIMARY KEY (name);
ALTER TABLE ONLY version2.page
    ADD CONSTRAINT page_key_key UNIQUE (key);
ALTER TABLE ONLY version2.page
    ADD CONSTRAINT page_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.setting
    ADD CONSTRAINT setting_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.site
    ADD CONSTRAINT site_name_key UNIQUE (name);
ALTER TABLE ONLY version2.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.skip
    ADD CONSTRAINT skip_key_key UNIQUE (key);
ALTER TABLE ONLY version2.skip
    ADD CONSTRAINT skip_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.task
    ADD CONSTRAINT task_key_key UNIQUE (key);
ALTER TABLE ONLY version2.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version2.turn
    ADD CONSTRAINT turn_pkey PRIMARY KEY (host, owner);
CREATE INDEX page_gone ON version2.page USING btree (key) WHERE (gone IS NOT NULL);
CREATE INDEX page_without_file ON version2.page USING btree (id) WHERE (file IS NULL);
CREATE INDEX skip_off_site ON version2.skip USING btree (site) WHERE (site IS NOT NULL);
CREATE INDEX task_deferred ON version2.task USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX task_file ON version2.task USING btree (id) WHERE (file IS NOT NULL);
CREATE INDEX task_new ON version2.task USING btree (host, depth, id) WHERE (state = 'new'::text);
CREATE INDEX task_off_site ON version2.task USING btree (skip_site) WHERE (skip_site IS NOT NULL);
CREATE INDEX task_redirected ON version2.task USING btree (answered_by) WHERE (answered_by <> key);
CREATE INDEX task_revisit ON version2.task USING btree (host, depth, id) WHERE ((state = 'new'::text) AND ((roles <> 0) OR needed));
CREATE INDEX task_seed ON version2.task USING btree (id) WHERE (kind = 0);
CREATE INDEX task_working ON version2.task USING btree (owner) WHERE (state = 'working'::text);
