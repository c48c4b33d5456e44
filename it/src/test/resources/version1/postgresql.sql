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
CREATE SCHEMA version1;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE version1.crawl (
    revision bigint NOT NULL,
    pages bigint NOT NULL
);
CREATE TABLE version1.crawler (
    id bigint NOT NULL,
    expires timestamp with time zone NOT NULL,
    lease interval NOT NULL
);
CREATE TABLE version1.fingerprint (
    hash bigint NOT NULL,
    pages integer NOT NULL
);
CREATE TABLE version1.host (
    name text NOT NULL,
    rests_until timestamp with time zone NOT NULL
);
CREATE TABLE version1.page (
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
    raw bytea NOT NULL
);
ALTER TABLE version1.page ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version1.page_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version1.rule (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE version1.skip (
    id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    reason text NOT NULL,
    kind integer NOT NULL,
    depth integer NOT NULL,
    public_only boolean NOT NULL
);
ALTER TABLE version1.skip ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version1.skip_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version1.task (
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
    finished_at bigint
);
ALTER TABLE version1.task ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version1.task_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE version1.turn (
    host text NOT NULL,
    owner bigint NOT NULL,
    held integer NOT NULL,
    wanted integer NOT NULL,
    sending boolean NOT NULL,
    since timestamp with time zone NOT NULL
);
CREATE TABLE version1.weft_schema (
    version integer
);
INSERT INTO version1.crawl VALUES (5857514518603295012, 8);
INSERT INTO version1.fingerprint VALUES (2, 2);
INSERT INTO version1.fingerprint VALUES (-6399085641789592301, 1);
INSERT INTO version1.fingerprint VALUES (-3892060220049719938, 1);
INSERT INTO version1.fingerprint VALUES (4054303032134940504, 1);
INSERT INTO version1.fingerprint VALUES (-5845872237683452409, 1);
INSERT INTO version1.fingerprint VALUES (-8379732379162139190, 1);
INSERT INTO version1.fingerprint VALUES (-1582312998071632519, 1);
INSERT INTO version1.fingerprint VALUES (4760335473222912754, 1);
INSERT INTO version1.fingerprint VALUES (725782014895847032, 1);
INSERT INTO version1.fingerprint VALUES (1278433046946831805, 1);
INSERT INTO version1.fingerprint VALUES (5587123599390753467, 1);
INSERT INTO version1.fingerprint VALUES (-3929786306350617987, 1);
INSERT INTO version1.fingerprint VALUES (-3499579629768403532, 1);
INSERT INTO version1.fingerprint VALUES (-4215325940211020619, 0);
INSERT INTO version1.fingerprint VALUES (-8264242318147374220, 1);
INSERT INTO version1.fingerprint VALUES (319722053715280716, 0);
INSERT INTO version1.fingerprint VALUES (-2051519858956694083, 1);
INSERT INTO version1.host VALUES ('site.test', '2026-12-31 11:28:39.524571+00');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (3, '\x222d096bdbe610c3ecb6d242f6e4384d', 'http://site.test/404', 200, 1, 1798716518718, 'text/html', 'UTF-8', NULL, '404', '404', '\x3c7469746c653e3430343c2f7469746c653e343034');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (4, '\x9a424da3dc2d5fa7b98766c26f8f2a73', 'http://site.test/410', 200, 1, 1798716518731, 'text/html', 'UTF-8', NULL, '410', '410', '\x3c7469746c653e3431303c2f7469746c653e343130');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (5, '\xdfbfad5a6c226f8a2849016ca942f296', 'http://site.test/noindex', 200, 1, 1798716518731, 'text/html', 'UTF-8', NULL, 'noindex', 'noindex', '\x3c7469746c653e6e6f696e6465783c2f7469746c653e6e6f696e646578');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (6, '\xd1ccd25ca06a42c43963596e4e72a7c0', 'http://site.test/moved', 200, 1, 1798716518752, 'text/html', 'UTF-8', NULL, 'moved', 'moved', '\x3c7469746c653e6d6f7665643c2f7469746c653e6d6f766564');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (7, '\x08ab661ef4772d1acf65cc0862d7814c', 'http://site.test/pdf', 200, 1, 1798716518752, 'text/html', 'UTF-8', NULL, 'pdf', 'pdf', '\x3c7469746c653e7064663c2f7469746c653e706466');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (8, '\x2f577775dd6de10f364ca71fd05d0791', 'http://site.test/down', 200, 1, 1798716518766, 'text/html', 'UTF-8', NULL, 'down', 'down', '\x3c7469746c653e646f776e3c2f7469746c653e646f776e');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (1, '\x3596f0e6aef39e5176f050bab7640b69', 'http://site.test/', 200, 0, 1798716520214, 'text/html', 'UTF-8', NULL, 'home', 'home', '\x3c7469746c653e686f6d653c2f7469746c653e686f6d653c6120687265663d222f6b657074223e3c2f613e3c6120687265663d222f343034223e3c2f613e3c6120687265663d222f343130223e3c2f613e3c6120687265663d222f6e6f696e646578223e3c2f613e3c6120687265663d222f6d6f766564223e3c2f613e3c6120687265663d222f706466223e3c2f613e3c6120687265663d222f646f776e223e3c2f613e3c6120687265663d222f6c6f676f7574223e3c2f613e3c6120687265663d22687474703a2f2f7777772e736974652e746573742f77223e3c2f613e3c6120687265663d22687474703a2f2f6f746865722e746573742f223e3c2f613e');
INSERT INTO version1.page OVERRIDING SYSTEM VALUE VALUES (2, '\xc854f8f6148dd7091b2b9d27adc16cc5', 'http://site.test/kept', 200, 1, 1798716520233, 'text/html', 'UTF-8', NULL, 'kept', 'kept', '\x3c7469746c653e6b6570743c2f7469746c653e6b6570743c6120687265663d222f64656570223e3c2f613e');
INSERT INTO version1.rule VALUES ('EXCLUDE', 'logout');
INSERT INTO version1.rule VALUES ('SITE', 'site.test');
INSERT INTO version1.rule VALUES ('DEPTH', '1');
INSERT INTO version1.rule VALUES ('FOLLOW_REPEATS', '');
INSERT INTO version1.skip OVERRIDING SYSTEM VALUE VALUES (1, '\xfce450fecc7feb6499f05d486fdbfd73', 'http://site.test/logout', 'excluded', 2, 1, true);
INSERT INTO version1.skip OVERRIDING SYSTEM VALUE VALUES (2, '\x98307b15d299db80f29f2c00267bcaaf', 'http://www.site.test/w', 'off_site', 2, 1, true);
INSERT INTO version1.skip OVERRIDING SYSTEM VALUE VALUES (3, '\x7f4b82d9089266b6fcd6a923c6ea0708', 'http://other.test/', 'off_site', 2, 1, true);
INSERT INTO version1.skip OVERRIDING SYSTEM VALUE VALUES (4, '\xfe0ecbcd445fb93078a1743dc115f375', 'http://site.test/deep', 'depth', 2, 2, true);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (3, '\x222d096bdbe610c3ecb6d242f6e4384d', 'http://site.test/404', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'failed', 4947107078814080117, 3, 3, 404, NULL, NULL, NULL, '\x222d096bdbe610c3ecb6d242f6e4384d', NULL, NULL, 0, 1798716520128);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (4, '\x9a424da3dc2d5fa7b98766c26f8f2a73', 'http://site.test/410', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'failed', 4947107078814080117, 3, 3, 410, NULL, NULL, NULL, '\x9a424da3dc2d5fa7b98766c26f8f2a73', NULL, NULL, 0, 1798716520128);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (2, '\xc854f8f6148dd7091b2b9d27adc16cc5', 'http://site.test/kept', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'done', 4947107078814080117, 3, 3, 200, NULL, NULL, NULL, '\xc854f8f6148dd7091b2b9d27adc16cc5', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (5, '\xdfbfad5a6c226f8a2849016ca942f296', 'http://site.test/noindex', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'done', 4947107078814080117, 3, 3, 200, NULL, NULL, 'noindex', '\xdfbfad5a6c226f8a2849016ca942f296', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (1, '\x3596f0e6aef39e5176f050bab7640b69', 'http://site.test/', 'site.test', 0, 0, false, 0, 0, false, 'done', 4947107078814080117, 3, 3, 200, NULL, NULL, NULL, '\x3596f0e6aef39e5176f050bab7640b69', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (7, '\x08ab661ef4772d1acf65cc0862d7814c', 'http://site.test/pdf', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'done', 4947107078814080117, 3, 3, NULL, NULL, NULL, 'not_html', '\x08ab661ef4772d1acf65cc0862d7814c', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (8, '\x2f577775dd6de10f364ca71fd05d0791', 'http://site.test/down', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'failed', 4947107078814080117, 3, 3, 500, NULL, NULL, NULL, '\x2f577775dd6de10f364ca71fd05d0791', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.task OVERRIDING SYSTEM VALUE VALUES (6, '\xd1ccd25ca06a42c43963596e4e72a7c0', 'http://site.test/moved', 'site.test', 2, 1, true, -2051519858956694083, 1, false, 'done', 4947107078814080117, 3, 3, 200, NULL, NULL, NULL, '\xc854f8f6148dd7091b2b9d27adc16cc5', NULL, NULL, 0, 1798716520235);
INSERT INTO version1.weft_schema VALUES (1);
SELECT pg_catalog.setval('version1.page_id_seq', 11, true);
SELECT pg_catalog.setval('version1.skip_id_seq', 8, true);
SELECT pg_catalog.setval('version1.task_id_seq', 16, true);
ALTER TABLE ONLY version1.crawler
    ADD CONSTRAINT crawler_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version1.fingerprint
    ADD CONSTRAINT fingerprint_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY version1.host
    ADD CONSTRAINT host_pkey PRIMARY KEY (name);
ALTER TABLE ONLY version1.page
    ADD CONSTRAINT page_key_key UNIQUE (key);
ALTER TABLE ONLY version1.page
    ADD CONSTRAINT page_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version1.skip
    ADD CONSTRAINT skip_key_key UNIQUE (key);
ALTER TABLE ONLY version1.skip
    ADD CONSTRAINT skip_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version1.task
    ADD CONSTRAINT task_key_key UNIQUE (key);
ALTER TABLE ONLY version1.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);
ALTER TABLE ONLY version1.turn
    ADD CONSTRAINT turn_pkey PRIMARY KEY (host, owner);
CREATE INDEX task_new ON version1.task USING btree (host, depth, id) WHERE (state = 'new'::text);
CREATE INDEX task_revisit ON version1.task USING btree (host, depth, id) WHERE ((state = 'new'::text) AND (roles <> 0));
CREATE INDEX task_seed ON version1.task USING btree (id) WHERE (kind = 0);
CREATE INDEX task_working ON version1.task USING btree (owner) WHERE (state = 'working'::text);
