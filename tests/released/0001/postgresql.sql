--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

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

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: added_paths; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.added_paths (
    path bytea NOT NULL,
    is_folder boolean NOT NULL,
    show_id bigint,
    language text,
    private boolean
);


--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: archive; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.archive (
    id integer NOT NULL,
    uid text NOT NULL,
    token text NOT NULL,
    last_change bigint NOT NULL,
    last_segment_id bigint NOT NULL
);


--
-- Name: chapters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.chapters (
    episode_id bigint NOT NULL,
    revision integer NOT NULL,
    language text NOT NULL,
    method integer NOT NULL,
    items json NOT NULL
);


--
-- Name: corrections; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.corrections (
    id bigint NOT NULL,
    episode_id bigint NOT NULL,
    word_offset integer NOT NULL,
    before text NOT NULL,
    old text NOT NULL,
    new text NOT NULL,
    after text NOT NULL
);


--
-- Name: corrections_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.corrections_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: corrections_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.corrections_id_seq OWNED BY public.corrections.id;


--
-- Name: episodes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.episodes (
    id bigint NOT NULL,
    show_id bigint NOT NULL,
    title text NOT NULL,
    published timestamp without time zone,
    language text,
    link text,
    artwork_url text,
    duration bigint,
    audio_url text,
    audio_is_secret boolean NOT NULL,
    audio_path bytea,
    has_recording boolean NOT NULL,
    wants_transcription boolean NOT NULL,
    transcribe_again boolean NOT NULL,
    speech_model text,
    private boolean NOT NULL,
    removed boolean NOT NULL,
    transcript_origin text,
    transcript_digest text,
    transcript_added timestamp without time zone,
    revision integer NOT NULL,
    segment_count integer NOT NULL,
    word_count integer NOT NULL,
    change bigint NOT NULL,
    edited json NOT NULL,
    people json,
    publisher_chapters json,
    description text
);


--
-- Name: episodes_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.episodes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: episodes_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.episodes_id_seq OWNED BY public.episodes.id;


--
-- Name: feed_files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.feed_files (
    episode_id bigint NOT NULL,
    kind text NOT NULL,
    links json NOT NULL,
    in_use integer,
    etag text,
    last_modified text,
    first_seen timestamp without time zone NOT NULL,
    checked timestamp without time zone,
    recheck_at timestamp without time zone
);


--
-- Name: feed_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.feed_items (
    episode_id bigint NOT NULL,
    show_id bigint NOT NULL,
    guid text,
    title text NOT NULL,
    published timestamp without time zone,
    audio_key text NOT NULL,
    digest text NOT NULL,
    estimated_duration bigint,
    offers_transcript boolean NOT NULL,
    chosen boolean NOT NULL
);


--
-- Name: feeds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.feeds (
    show_id bigint NOT NULL,
    url text NOT NULL,
    first_url text NOT NULL,
    typed_url text NOT NULL,
    followed boolean NOT NULL,
    closed boolean NOT NULL,
    latest integer,
    backlog_until timestamp without time zone,
    unread_pages json NOT NULL,
    etag text,
    last_modified text,
    digest text,
    checked timestamp without time zone,
    fetched timestamp without time zone
);


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    folder bytea NOT NULL,
    name bytea NOT NULL,
    stem bytea NOT NULL,
    size bigint NOT NULL,
    modified bigint NOT NULL,
    digest text NOT NULL,
    episode_id bigint
);


--
-- Name: folders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.folders (
    path bytea NOT NULL,
    show_id bigint NOT NULL
);


--
-- Name: learnt_episodes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.learnt_episodes (
    episode_id bigint NOT NULL,
    first_model_id bigint NOT NULL,
    last_model_id bigint NOT NULL
);


--
-- Name: mixtures; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.mixtures (
    episode_id bigint NOT NULL,
    model_id bigint NOT NULL,
    revision integer NOT NULL,
    change bigint NOT NULL,
    data bytea NOT NULL
);


--
-- Name: models; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.models (
    id bigint NOT NULL,
    name text NOT NULL,
    asked_topics integer,
    seed bigint NOT NULL,
    continued boolean NOT NULL,
    trained timestamp without time zone NOT NULL,
    topic_count integer NOT NULL,
    term_count integer NOT NULL,
    word_count bigint NOT NULL,
    text_digest text NOT NULL,
    perplexity double precision,
    arrays bytea
);


--
-- Name: models_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.models_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: models_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.models_id_seq OWNED BY public.models.id;


--
-- Name: problems; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.problems (
    stage text NOT NULL,
    subject text NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    reason text NOT NULL,
    attempts integer NOT NULL,
    retry_at timestamp without time zone,
    updated timestamp without time zone NOT NULL,
    show_id bigint,
    episode_id bigint
);


--
-- Name: recordings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.recordings (
    episode_id bigint NOT NULL,
    duration bigint NOT NULL,
    source_stamp text,
    detected_language text
);


--
-- Name: segments; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.segments (
    id bigint NOT NULL,
    episode_id bigint NOT NULL,
    "position" integer NOT NULL,
    passage integer NOT NULL,
    word_offset integer NOT NULL,
    speaker text,
    start bigint,
    "end" bigint,
    continues boolean NOT NULL,
    text text NOT NULL,
    time_map bytea NOT NULL
);


--
-- Name: shows; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.shows (
    id bigint NOT NULL,
    title text NOT NULL,
    description text,
    link text,
    artwork_url text,
    language text,
    private boolean NOT NULL,
    keep_audio boolean NOT NULL,
    removed boolean NOT NULL,
    edited json NOT NULL
);


--
-- Name: shows_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.shows_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: shows_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.shows_id_seq OWNED BY public.shows.id;


--
-- Name: spans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.spans (
    id bigint NOT NULL,
    episode_id bigint NOT NULL,
    start bigint NOT NULL,
    "end" bigint NOT NULL,
    recipe text,
    words json,
    language text
);


--
-- Name: spans_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.spans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: spans_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.spans_id_seq OWNED BY public.spans.id;


--
-- Name: speaker_names; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.speaker_names (
    id bigint NOT NULL,
    show_id bigint NOT NULL,
    episode_id bigint,
    old text NOT NULL,
    new text NOT NULL
);


--
-- Name: speaker_names_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.speaker_names_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: speaker_names_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.speaker_names_id_seq OWNED BY public.speaker_names.id;


--
-- Name: topics; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.topics (
    id bigint NOT NULL,
    model_id bigint NOT NULL,
    "position" integer NOT NULL,
    automatic_label text NOT NULL,
    owner_label text,
    automatically_hidden boolean NOT NULL,
    owner_hidden boolean,
    keywords json NOT NULL,
    share double precision NOT NULL,
    retired timestamp without time zone,
    successor_id bigint,
    signature json NOT NULL
);


--
-- Name: topics_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.topics_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: topics_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.topics_id_seq OWNED BY public.topics.id;


--
-- Name: vectors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.vectors (
    episode_id bigint NOT NULL,
    model text NOT NULL,
    revision integer NOT NULL,
    change bigint NOT NULL,
    data bytea NOT NULL
);


--
-- Name: corrections id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.corrections ALTER COLUMN id SET DEFAULT nextval('public.corrections_id_seq'::regclass);


--
-- Name: episodes id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.episodes ALTER COLUMN id SET DEFAULT nextval('public.episodes_id_seq'::regclass);


--
-- Name: models id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.models ALTER COLUMN id SET DEFAULT nextval('public.models_id_seq'::regclass);


--
-- Name: shows id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.shows ALTER COLUMN id SET DEFAULT nextval('public.shows_id_seq'::regclass);


--
-- Name: spans id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.spans ALTER COLUMN id SET DEFAULT nextval('public.spans_id_seq'::regclass);


--
-- Name: speaker_names id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.speaker_names ALTER COLUMN id SET DEFAULT nextval('public.speaker_names_id_seq'::regclass);


--
-- Name: topics id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topics ALTER COLUMN id SET DEFAULT nextval('public.topics_id_seq'::regclass);


--
-- Data for Name: added_paths; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.added_paths VALUES
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', true, NULL, 'en', NULL),
	('\x2f7372762f706f6463617374732f46616d696c79205461706573', true, NULL, NULL, true),
	('\x2f7372762f706f6463617374732f4f6c6420447261667473', true, NULL, NULL, NULL),
	('\x2f7372762f636173747365617263682f617564696f2f75706c6f6164732f4c697374656e657220506f73742f4d696c6c2076697369742e767474', false, 5, NULL, NULL),
	('\x2f7372762f636173747365617263682f617564696f2f75706c6f6164732f4c697374656e657220506f73742f4e696768742073686966742e767474', false, 5, NULL, NULL);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.alembic_version VALUES
	('0001');


--
-- Data for Name: archive; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.archive VALUES
	(1, 'bc74031e28c940748bd49bd3d93e053f', 'released-token', 82, 31);


--
-- Data for Name: chapters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.chapters VALUES
	(1, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Fog horn"}]'),
	(2, 2, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Gull and mast"}]'),
	(3, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Rope and keel"}]'),
	(5, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Good morning everyone"}]'),
	(6, 1, 'en', 2, '[{"start": null, "word_offset": 0, "title": "Crust and yeast"}]'),
	(7, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Pear and orchard"}]'),
	(8, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Pier and boat"}]'),
	(9, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Harbour and buoy"}]'),
	(10, 1, '', 2, '[{"start": 0, "word_offset": 0, "title": "Wheat and baker"}]'),
	(14, 1, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Hive and graft"}]'),
	(15, 2, 'en', 2, '[{"start": 0, "word_offset": 0, "title": "Bud and apple"}]'),
	(17, 1, '', 2, '[{"start": 0, "word_offset": 0, "title": "Bread and crumb"}]'),
	(18, 1, '', 2, '[{"start": 0, "word_offset": 0, "title": "Tray and salt"}]');


--
-- Data for Name: corrections; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.corrections VALUES
	(1, 2, 3, 'We sail to ', 'Skerry Mole ', 'Skerrimoal ', 'today. After the '),
	(2, 15, 5, 'flew to the ', 'steeple. ', 'belfry. ', 'Is it the ');


--
-- Data for Name: episodes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.episodes VALUES
	(1, 1, '2024-03-01 Fog signal', '2024-03-01 00:00:00', NULL, NULL, NULL, 1961, NULL, false, '\x2f7372762f706f6463617374732f486172626f7572204e6f7465732f323032342d30332d303120466f67207369676e616c2e6f707573', true, false, false, NULL, false, false, 'file', '4297bd8f947732d1f80e8818028034b44470f72469873fd3f99c9019272b1f5c', '2027-01-04 12:56:09.253922', 1, 1, 5, 4, '[]', NULL, NULL, NULL),
	(2, 1, '2024-03-08 Ferry times', '2024-03-08 00:00:00', NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', '7eff078001fd1587bce901234c5ca55c2168da8bb0fcef28121b8ae655d68364', '2027-01-04 12:56:09.255196', 2, 2, 168, 44, '[]', NULL, NULL, NULL),
	(3, 1, '2024-03-15 Harbour dues', '2024-03-15 00:00:00', NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, true, false, 'file', 'db5b854308a67789c62925fafb377055f862727b6bdbcbe9853db782ccf05d14', '2027-01-04 12:56:09.255838', 1, 2, 164, 51, '["private"]', NULL, NULL, NULL),
	(4, 1, '2024-03-22 False start', '2024-03-22 00:00:00', NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, true, NULL, NULL, '2027-01-04 12:56:09.25629', 1, 0, 0, 54, '[]', NULL, NULL, NULL),
	(5, 1, '2024-03-29 Voice memo', '2024-03-29 00:00:00', NULL, NULL, NULL, 2003, NULL, false, '\x2f7372762f706f6463617374732f486172626f7572204e6f7465732f323032342d30332d323920566f696365206d656d6f2e6f707573', true, false, false, NULL, false, false, 'speech', '2c030371d6cb4cb6b7114477e1a835e8085d2d03f9a19879db637273a7f9ee11', '2027-01-04 12:56:10.907147', 1, 1, 3, 64, '[]', NULL, NULL, NULL),
	(6, 1, 'Bread at the café', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, false, false, false, NULL, false, false, 'file', '9d52cc5384877d2c5ff34bb47dd7d631e6e855c9c2a2d28f6ab9eec8adaa56a9', '2027-01-04 12:56:09.256942', 1, 2, 177, 13, '[]', NULL, NULL, NULL),
	(7, 1, 'Cider on the quay', NULL, NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', 'dc725dc474936210e7f5bfd82e6ddfc49516e78fa5a67eb1fd25476c946ac8c1', '2027-01-04 12:56:09.257619', 1, 2, 164, 15, '[]', NULL, NULL, NULL),
	(8, 1, 'Lighthouse keepers', NULL, NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', '598d2cd5758a585549e3d1453bba202fd00b5c71ea10a27433b2c7227828686e', '2027-01-04 12:56:09.258165', 1, 2, 167, 17, '[]', NULL, NULL, NULL),
	(9, 1, 'Winter moorings', NULL, NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', 'a24b21f4067a29257a96f78c1db84111902259c70154154bcae83c21a8b76a65', '2027-01-04 12:56:09.258562', 1, 2, 161, 19, '[]', NULL, NULL, NULL),
	(10, 2, '1998-06-14 Grandmother', '1998-06-14 00:00:00', NULL, NULL, NULL, 1148, NULL, false, '\x2f7372762f706f6463617374732f46616d696c792054617065732f313939382d30362d3134204772616e646d6f746865722e6f707573', true, false, false, NULL, false, false, 'file', '71f5f1121f7dcbcd81dd7687f701cd5f03fe3e66a9bfe2d4781b5aa857585e5d', '2027-01-04 12:56:09.297416', 1, 2, 162, 23, '[]', NULL, NULL, NULL),
	(11, 3, 'Draft', NULL, NULL, NULL, NULL, 20000, NULL, false, NULL, false, false, false, NULL, false, false, NULL, NULL, '2027-01-04 12:56:09.336491', 1, 0, 0, 58, '[]', NULL, NULL, NULL),
	(12, 4, 'Late frost', '2024-04-05 06:00:00', NULL, NULL, NULL, NULL, 'http://127.0.0.1:48631/5.mp3', false, NULL, false, false, false, NULL, false, false, NULL, NULL, NULL, 0, 0, 0, 29, '[]', '[{"name": "Wren Tallowby", "role": "host"}]', NULL, 'Notes on “Late frost”.'),
	(13, 4, 'Withdrawn', '2024-04-04 06:00:00', NULL, NULL, NULL, 40000, 'http://127.0.0.1:48631/4.mp3', false, NULL, false, false, false, NULL, false, true, NULL, NULL, '2027-01-04 12:56:09.442758', 1, 0, 0, 56, '[]', '[{"name": "Wren Tallowby", "role": "host"}]', NULL, 'Notes on “Withdrawn”.'),
	(14, 4, 'Members only', '2024-04-03 06:00:00', NULL, NULL, NULL, 40000, 'http://127.0.0.1:48631/3.mp3', false, NULL, false, false, false, NULL, true, false, 'publisher', '4e0ac8b72e69def849713d354f85a8bbf5a8a6903952ab0df404b6ad18437e57', '2027-01-04 12:56:09.441828', 1, 2, 158, 52, '["private"]', '[{"name": "Wren Tallowby", "role": "host"}]', NULL, 'Notes on “Members only”.'),
	(15, 4, 'The great swarm', '2024-04-20 00:00:00', NULL, NULL, NULL, 40000, 'http://127.0.0.1:48631/2.mp3', false, NULL, false, false, false, NULL, false, false, 'publisher', '4b23d72a3fa65634ea35f16b5ea567df3041edaab001103d45d1b7cd05d78e63', '2027-01-04 12:56:09.440282', 2, 2, 166, 49, '["published", "title"]', '[{"name": "Wren Tallowby", "role": "host"}]', NULL, 'Notes on “Swarms”.'),
	(16, 4, 'Pruning', '2024-04-01 06:00:00', NULL, NULL, NULL, 40000, 'http://127.0.0.1:48631/1.mp3', false, NULL, false, false, false, NULL, false, false, 'publisher', '2a024c86596231f5e76a85a0496b56efb766d4734ce0401e8ad1681b8c2ff5cd', '2027-01-04 12:56:09.442319', 1, 2, 165, 48, '[]', '[{"name": "Wren Tallowby", "role": "host"}]', '[{"start": 0, "title": "Up the ladder"}, {"start": 20000, "title": "Corin\u2019s advice"}]', 'Notes on “Pruning”.'),
	(17, 5, 'Mill visit', NULL, NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', '5f992a385de0297bc6d9e693ab74310d0f8405b4a590a8ffa0a4f6160dbbc9eb', '2027-01-04 12:56:09.706853', 1, 2, 163, 37, '[]', NULL, NULL, NULL),
	(18, 5, 'Night shift', NULL, NULL, NULL, NULL, 40000, NULL, false, NULL, false, false, false, NULL, false, false, 'file', '2f4847256e4d7f0734d26b8d26c029466717daa6986f763d7517fdbdef9573fb', '2027-01-04 12:56:09.761933', 1, 2, 168, 39, '[]', NULL, NULL, NULL);


--
-- Data for Name: feed_files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.feed_files VALUES
	(12, 'transcript', '[{"url": "http://127.0.0.1:48631/5.vtt", "type": "text/vtt", "language": null}]', NULL, NULL, NULL, '2027-01-04 12:56:09.419398', NULL, NULL),
	(13, 'transcript', '[{"url": "http://127.0.0.1:48631/4.vtt", "type": "text/vtt", "language": null}]', 0, NULL, 'Wed, 01 May 2024 10:40:00 GMT', '2027-01-04 12:56:09.419408', '2027-01-04 12:56:09.442499', '2027-04-04 12:56:09.442499'),
	(14, 'transcript', '[{"url": "http://127.0.0.1:48631/3.vtt", "type": "text/vtt", "language": null}]', 0, NULL, 'Wed, 01 May 2024 10:40:00 GMT', '2027-01-04 12:56:09.419413', '2027-01-04 12:56:10.237411', '2027-04-04 12:56:10.237411'),
	(15, 'transcript', '[{"url": "http://127.0.0.1:48631/2.vtt", "type": "text/vtt", "language": null}]', 0, NULL, 'Wed, 01 May 2024 10:40:00 GMT', '2027-01-04 12:56:09.419421', '2027-01-04 12:56:10.236961', '2027-04-04 12:56:10.236961'),
	(16, 'transcript', '[{"url": "http://127.0.0.1:48631/1.vtt", "type": "text/vtt", "language": null}]', 0, NULL, 'Wed, 01 May 2024 10:40:00 GMT', '2027-01-04 12:56:09.419427', '2027-01-04 12:56:10.237204', '2027-04-04 12:56:10.237204'),
	(16, 'chapters', '[{"url": "http://127.0.0.1:48631/1.json"}]', 0, NULL, 'Wed, 01 May 2024 10:40:00 GMT', '2027-01-04 12:56:09.419429', '2027-01-04 12:56:10.236277', '2027-04-04 12:56:10.236278');


--
-- Data for Name: feed_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.feed_items VALUES
	(12, 4, 'orchard-5', 'Late frost', '2024-04-05 06:00:00', '/5.mp3?', 'da2d73b5adba0fac94eff54f4b54edf5', 15000, true, true),
	(13, 4, 'orchard-4', 'Withdrawn', '2024-04-04 06:00:00', '/4.mp3?', 'adb8c62e898f1bfdaa8734543c685781', 15000, true, true),
	(14, 4, 'orchard-3', 'Members only', '2024-04-03 06:00:00', '/3.mp3?', '7a1af933b058838c423930a95799c3ff', 15000, true, true),
	(15, 4, 'orchard-2', 'Swarms', '2024-04-02 06:00:00', '/2.mp3?', 'f9de97514a9047c174de4e8c0b268808', 15000, true, true),
	(16, 4, 'orchard-1', 'Pruning', '2024-04-01 06:00:00', '/1.mp3?', '722bb0e7b09b2ca1151c31c7c6dd73ca', 15000, true, true);


--
-- Data for Name: feeds; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.feeds VALUES
	(4, 'http://127.0.0.1:48631/feed.xml', 'http://127.0.0.1:48631/feed.xml', 'http://127.0.0.1:48631/feed.xml', true, false, 10, NULL, '[]', NULL, 'Wed, 01 May 2024 10:40:00 GMT', '1c5a7d1f1169e86feedd9d1f3af15d8d504c09cc4823cad19a09bbf99f68d641', '2027-01-04 12:56:10.224719', '2027-01-04 12:56:09.421491');


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.files VALUES
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d303120466f67207369676e616c2e6f707573', '\x323032342d30332d303120466f67207369676e616c', 4098, 1714560000000000000, '2532f3bfd73580cf738f9667b537c668', 1),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d303120466f67207369676e616c2e767474', '\x323032342d30332d303120466f67207369676e616c', 70, 1714560000000000000, '6263d6db035296d18873d9efa7f682f5', 1),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d30382046657272792074696d65732e767474', '\x323032342d30332d30382046657272792074696d6573', 898, 1714560000000000000, 'e521147a2499a92aa67b0760009062c2', 2),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d313520486172626f757220647565732e767474', '\x323032342d30332d313520486172626f75722064756573', 853, 1714560000000000000, '97df2d048afef92486b21d05045f8697', 3),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d32322046616c73652073746172742e767474', '\x323032342d30332d32322046616c7365207374617274', 873, 1714560000000000000, 'da0d74386f0e1a4f5b429ecda6d4f25d', 4),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x323032342d30332d323920566f696365206d656d6f2e6f707573', '\x323032342d30332d323920566f696365206d656d6f', 4190, 1714560000000000000, 'dbf43b2a99bb124059fe19935db1c73e', 5),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x42726561642061742074686520636166c3a92e747874', '\x42726561642061742074686520636166c3a9', 830, 1714560000000000000, 'c27c9da2656c43c6e0778618ee7b55a6', 6),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x4369646572206f6e2074686520717561792e767474', '\x4369646572206f6e207468652071756179', 888, 1714560000000000000, '901d03de3815f5b08363cd625b3726e7', 7),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x4c69676874686f757365206b6565706572732e767474', '\x4c69676874686f757365206b656570657273', 866, 1714560000000000000, '025a41f6c17e8196eeaabba651f345e1', 8),
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', '\x57696e746572206d6f6f72696e67732e767474', '\x57696e746572206d6f6f72696e6773', 850, 1714560000000000000, '32f249053061a299fd5d3f7da8fcfd9d', 9),
	('\x2f7372762f706f6463617374732f46616d696c79205461706573', '\x313939382d30362d3134204772616e646d6f746865722e6f707573', '\x313939382d30362d3134204772616e646d6f74686572', 2381, 1714560000000000000, '5f317ab4d93415e322d014cedc2fb099', 10),
	('\x2f7372762f706f6463617374732f46616d696c79205461706573', '\x313939382d30362d3134204772616e646d6f746865722e767474', '\x313939382d30362d3134204772616e646d6f74686572', 850, 1714560000000000000, '951e8d0106b2e15bcc7b37abaebe0e64', 10),
	('\x2f7372762f706f6463617374732f4f6c6420447261667473', '\x44726166742e767474', '\x4472616674', 85, 1714560000000000000, '9606613d1754ddb06be05db417344227', 11),
	('\x2f7372762f636173747365617263682f617564696f2f75706c6f6164732f4c697374656e657220506f7374', '\x4d696c6c2076697369742e767474', '\x4d696c6c207669736974', 844, 1799067369695980268, 'd0252049134f32cf09ff561e2b931e67', 17),
	('\x2f7372762f636173747365617263682f617564696f2f75706c6f6164732f4c697374656e657220506f7374', '\x4e696768742073686966742e767474', '\x4e69676874207368696674', 849, 1799067369756309478, 'ce7854070968c66924d7e0855e3030d8', 18);


--
-- Data for Name: folders; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.folders VALUES
	('\x2f7372762f706f6463617374732f486172626f7572204e6f746573', 1),
	('\x2f7372762f706f6463617374732f46616d696c79205461706573', 2),
	('\x2f7372762f706f6463617374732f4f6c6420447261667473', 3);


--
-- Data for Name: learnt_episodes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.learnt_episodes VALUES
	(1, 1, 1),
	(2, 1, 1),
	(6, 1, 1),
	(7, 1, 1),
	(8, 1, 1),
	(9, 1, 1),
	(15, 1, 1),
	(16, 1, 1),
	(17, 1, 1),
	(18, 1, 1);


--
-- Data for Name: mixtures; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.mixtures VALUES
	(1, 1, 1, 60, '\x010000000300000001000200b6394d3cd83c'),
	(2, 1, 2, 60, '\x020000000100010002000200c04e004f'),
	(3, 1, 1, 60, '\x020000000100010002000200004e004f'),
	(5, 1, 1, 66, '\x010000000000'),
	(6, 1, 1, 60, '\x020000000100010000000000c04f004f'),
	(7, 1, 1, 60, '\x020000000100010001000100804e004f'),
	(8, 1, 1, 60, '\x020000000100010002000200804e004f'),
	(9, 1, 1, 60, '\x020000000100010002000200404e004f'),
	(10, 1, 1, 60, '\x020000000100010000000000004e004f'),
	(14, 1, 1, 60, '\x020000000100010001000100004e004f'),
	(15, 1, 2, 60, '\x020000000100010001000100c04e004f'),
	(16, 1, 1, 60, '\x020000000100010001000100804e004f'),
	(17, 1, 1, 60, '\x020000000100010000000000804e004f'),
	(18, 1, 1, 60, '\x020000000100010000000000404e004f');


--
-- Data for Name: models; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.models VALUES
	(1, 'plsi', 3, 0, false, '2027-01-04 12:56:10.206109', 3, 67, 1504, 'a1b0248eb87eaabcf1a70b27dc828632b76ed742575616ad11adc195ee0caa4e', 15.497348588852784, '\x504b03042d0000000000000021003a3bade8ffffffffffffffff080014006e616d652e6e70790100100084000000000000008400000000000000934e554d5059010076007b276465736372273a20277c7531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028342c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a706c7369504b03042d0000000000000021009941fd01ffffffffffffffff090014007465726d732e6e707901001000d602000000000000d602000000000000934e554d5059010076007b276465736372273a20277c7531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a20283539382c292c207d202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a656e3a686172626f75720a656e3a666c6f75720a656e3a6f7263686172640a656e3a706561720a656e3a6372756d620a656e3a67756c6c0a656e3a6c6f61660a656e3a726565660a656e3a79656173740a656e3a626f61740a656e3a62756f790a656e3a6368657272690a656e3a63727573740a656e3a67726166740a656e3a7279650a656e3a626c6f73736f6d0a656e3a62726561640a656e3a6275747465720a656e3a686f6e65790a656e3a706965720a656e3a736b69707065720a656e3a6170706c0a656e3a62616b65720a656e3a6275640a656e3a66657272690a656e3a686172766573740a656e3a706f6c6c656e0a656e3a73616c740a656e3a6261726b0a656e3a62756e0a656e3a646f7567680a656e3a686976650a656e3a6c69676874686f75730a656e3a6d6173740a656e3a726f70650a656e3a747261790a656e3a616e63686f720a656e3a6272616e63680a656e3a63696465720a656e3a6e65740a656e3a706c756d0a656e3a77686561740a656e3a746964650a656e3a6b65656c0a656e3a6f76656e0a656e3a61727269760a656e3a626172670a656e3a62617272656c0a656e3a62656c6672690a656e3a636166650a656e3a6461776e0a656e3a666c65770a656e3a666f670a656e3a686f726e0a656e3a6c61646465720a656e3a6c616d700a656e3a6d656e640a656e3a6d69646e696768740a656e3a6d696c6c73746f6e0a656e3a6f70656e0a656e3a706f6c6973680a656e3a717565656e0a656e3a7361696c0a656e3a73696c656e740a656e3a736b657272696d6f0a656e3a73746f726d0a656e3a746f646179504b03042d00000000000000210017510496ffffffffffffffff09001400776f7264732e6e7079010010001b020000000000001b02000000000000934e554d5059010076007b276465736372273a20277c7531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a20283431312c292c207d202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a686172626f75720a666c6f75720a6f7263686172640a706561720a6372756d620a67756c6c0a6c6f61660a726565660a79656173740a626f61740a62756f790a6368657272790a63727573740a67726166740a7279650a626c6f73736f6d0a62726561640a6275747465720a686f6e65790a706965720a736b69707065720a6170706c650a62616b65720a6275640a66657272790a686172766573740a706f6c6c656e0a73616c740a6261726b0a62756e0a646f7567680a686976650a6c69676874686f7573650a6d6173740a726f70650a747261790a616e63686f720a6272616e63680a63696465720a6e65740a706c756d0a77686561740a746964650a6b65656c0a6f76656e0a617272697665640a62617267650a62617272656c730a62656c6672790a636166c3a90a6461776e0a666c65770a666f670a686f726e0a6c61646465720a6c616d700a6d656e6465640a6d69646e696768740a6d696c6c73746f6e650a6f70656e730a706f6c6973680a717565656e0a7361696c0a73696c656e740a736b657272696d6f616c0a73746f726d730a746f646179504b03042d0000000000000021006f08f279ffffffffffffffff0e0014007465726d5f746f7069632e6e707901001000a403000000000000a403000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202836372c2033292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200aae897a382f1d7f3871a9e13d6559ab3d721b7f38705580386c887a38cd79ae3d9e558038a3897a38ce79ae3d4b568038641e9f3d571b7f3863558038d7897a385c1d7f384803a33d641e9f3d781a7f38f154803860877a38a61a7f384903a33d641e9f3d571b7f386355803875877a38bd1a7f38a77b963d75877a38bd1a7f38a77b963d8c877a388791953d2155803862e3923d4f1b7f385e558038cd887a388891953dd455803861e3923d741a7f38ef54803881867a38651d893d8c54803861a8863d6e1a7f38ec54803860a8863daa1b7f388d55803881867a38651d893d8c5480388f877a38db1a7f3806f4893d8f877a38db1a7f3806f4893dc8877a388152793d42558038bcda743d671a7f38e95480385f897a388252793d2556803845897a38ba1c7f38c6d87a3d6b8b7a387f52793d495780386b8b7a387f52793d49578038b9da743d62207f38f157803881867a383b6a603d8c548038b8645c3dc91b7f389b558038b8645c3d421a7f38d654803881867a383b6a603d8c548038ad897a382c1d7f3882c9613d6b867a389a197f3882c9613d6b867a389a197f3882c9613db8645c3d961a7f3800558038368a7a38c41d7f383eba483d24887a38f381473d7655803881867a38f581473d8c5480380b887a38621b7f383eba483d81867a38f581473d8c548038b3ee433d131c7f38c25580386b867a3898197f38fdaa2f3d6a867a3898197f38b99b163dad02133d031d7f383b568038f7f99a357d2ec73be8c49e35be9cc33be6cd9d35eac49e35f7f99a357d2ec73be8c49e35f9f99a357d2ec73beac49e35229ec33bd57992351d5f9335229ec33bd57992351d5f9335f9f99a357d2ec73beac49e356975023bd0d6043bbfa6053b6975023bd0d6043bbfa6053bf8f99a357d2ec73beac49e35f7f99a35e4cd9d354666c83bf8f99a357d2ec73beac49e35be9cc33be5cd9d35e9c49e35be9cc33be6cd9d35eac49e35229ec33bd57992351d5f9335f7f99a35e4cd9d354666c83bf9f99a357d2ec73beac49e35f7f99a35e4cd9d354666c83b6975023bd0d6043bbfa6053bf7f99a35e4cd9d354666c83bf7f99a35e4cd9d354666c83bf7f99a35e4cd9d354666c83b504b03042d000000000000002100b52c0c9dffffffffffffffff0f001400746f7069635f7072696f722e6e7079010010008c000000000000008c00000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028332c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a2614ad3e28faa93eb3f1a83e504b03042d000000000000002100a85ff616ffffffffffffffff0d0014006c73695f7465726d732e6e707901001000f80a000000000000f80a000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a202836372c203130292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200aa53500203eeedbbed2dd1fa70ff6bb252242413d1a401427c8aeada63b2ca5228bd5a6a60e94b8be99d5c7be158a0123a38ca4a3780cb6a1bbc70a1b4886ce1b8998c6bded578c9be35221bd1cd41d1c270aeb21fb00142744efc0be95a2e8a5bc3239285b0063be1d6698a4b0d8b93e6120f9a5f336ca248409de21f8d00b27ec42b6be0b3e94a58711dc28886709bf52f98fa4c59d40bd2f58eba5129872a41536b8be3a7949a488141e240474daa300d7ec1ac495679b8a2dea3dc3d5961ceb8dbb3ed33dba9d4cb0d71f0affb8be2abd06a7c05d9225b6534bbeb59f1ba8321892a69e80cb233f558ca6601ca43e4bbebfbef58760230c4b11a4dd695aa283c7851b8c52431cda403abe36fffb9b957586bda743831c07c4e01f0fc8c0be2b280ca7d7a7a3258f719b3cbe786d26243e98a6c9a7cca22e3d92a6244a8f3deef9bcbe8bea63220ee0ae23632e6723d079b09b05fc499cd8c3283edd30e31a00da86bd667e881c8822d71f6985b8be150f06a7cbb9a025d5e3ce3d94369e2725b891a6013eb1a303f98ba628cf903d8a06d21f9023b4be9bb802a713b4a3258434723e5a52392831428ea61da218a42aa688a6acd83abecb51e72146a9112783e1bdbe5e2208a6b387bc26fb61a3bce7fb95a4365c5f3c122ff5a5b68134221be9a6be5c96ee23d17a3b24c3844a24c2357e9cd3e2049da048d03ecbc42b9bf1c6a7bef560a81d5056e521b9691027f240bcbec40900a63c1b94271a63aabdecb394a44fcf193e2015f3a5573a2a246eaab8be2201af23dee500a40f4eb9221268e21a4641f61b84c206be078d199c93fd0dbe2e610c1d0e49cc214ba300278fb0a7beb6d31fa6815687a89691b03ecc7384a4f2c362be3287d8a5e63a30a4bb77afbe0de06ea39b1e71a3737aa2a36a9eb81b9840361cbd5f08bec017291b9f0f183ef33f189dd002acbe2baa25a4ca397c23c976f2a3f54c9c1b5dd6a11b517560bc987d591c4346a73eda81a69d8f7dd321c62c0527a39aadbebc1c1aa6ee7445a86c99813ed31f89a4fac19f3d822ae0a598143c24d25fc71fdb00abbe0941f8a607d899257b8d453e890917284b0b87a67d5c3ca4dcb781a6bc3a833e3f38ce1febdfb0be0fac00a743a19225627e5dbdcc8829a74bae8ba6f84ed8220b2c86a64a81bb3dcd45cc2141a10027e3ada7be3eb905a6eb279fa7091dd93da37284a47b9d6b3e2184d8a56ca5a924de63a8be7ecbe2a2e5892fa367b331a3d7e1561b5b1ddc1bd1c2a9bd38886b1aad999a3d32019b9c2647cc211aa20027ffaea7beb88e10a619e41ea81f11523e647284a4fed62e3d6285d8a5a1a9fa231d73c11ff6eba5be5786f1a648fa8625f7ced2bdbf18a1a7f80783a6acbaf12389ba7ba6362888beae0fd221674604274e6eacbec928e7a51d36a12778dfbbbd923388a438f6743dc2a6dea5e640402344f3cc217f0e0127463ca8befc13d3a58c7103282a661fbe5ce384a45be8653edb3bd9a53deb73245c889fbe194521245353a2a467c6c8a06b4e001ccd8bcc1c126fcabe6c7ba39ca18b61bebdaf5d1d89eaba21a966eb26956e99be5d080fa62b1260a84189923ee06172a470223cbe691ec6a5612d12a4b28593be004eac235f051924b80e1b24e8b6469c8906d29cddf4a53e6a78b29a5f8c79be05987a1d69459cbee3cdbfa32109c723fd711da3a45cf5999e459f9bcef9c83d71371c1cb949283e88c8269dab80bf21672df12664329dbe349fe3a5071b45267651d0bbb65578a486fc95bed3facaa5b05ac2a43cb8b11f1e6e98be7f43dea618546725c70f87be8f9e4ea8d8c070a63aa64c24764267a64a6673bc3cb8b11f1e6e98be7f43dea618546725c70f87be8f9e4ea8d8c070a63aa64c24764267a64a6673bc10d9b61f29d49cbed065e4a67a587a25dfaa15bed70ae5a751b377a649b9b8238eee6da60c2a003ed1de96bebea94724da4a98a4e4f32d239127a21bc45da01c1decaabec457b49cd3859ebec8959c1d9e37ad1f839194bea333d8a6627c74254c4e83bdb40649a762a76aa6e694ea226b6661a68eec003e44a2b1210eb6df2600d091be130aa2a5ec7f4028621f6cbe1d5a66a4a33f7abe9047bca5c606c8a40c88ac210049d926c79f8dbea15bb1a5da84e327eebd07be5abb5fa4e78dc5be03dfb6a58d700aa55f17ae1f695195be04f0d8a6cab082259588c13df60b942774d66ba600418ca38f8962a677cf73bc3919b02104c7dd265f8d90be2b4f08a6bbdb5ea80f57913e1e5b64a482feb0bd33a7baa5b87e94a2811a91be849e39a379c6fa2398d09522c81c899b1f8d419c1bbd353ef07be11bca4b493da85c439c48d2eb1f9143cabe3f0912a77d7ad82563ba6d3fe5db35291fbb9fa6f8d229a5cd6e99a66f9a55bebfe68d1fd86a73bea569b1a641213b25d47c3ebe8ca511a8173b40a6ecc42f2495a638a6f10857bea2297dbe09b4fe21510197a29e1e0020309fa419428f891a85928abc30ec709abb0c34bc4d47311b79d1642127169026e6d33bbe2d328e24cb831f29dcef49bfcb6314a4b92d023fd58872a57adaca24154c37be801acba4e14d54a4c05aeea493d8f91c34b7691df7b226bfdb63b21cab05723f8ffa719e79d1642127169026e6d33bbe2d328e24cb831f29dcef49bfcb6314a4b92d023fd58872a57adaca247bed5c21041e8b26c75935be0f5612a61faa13a9b51e3c3fcc3c0fa4a47c0a3ff42b6aa576427025b5352bbef4417ba4d9af2625ad79a8230850aa9cec80739d5200663f10aa131df84b8e3ee0778a9db5352bbef4417ba4d9af2625ad79a8230850aa9cec80739d5200663f10aa131df84b8e3ee0778a9d7bed5c21041e8b26c75935be0f5612a61faa13a9b51e3c3fcc3c0fa4a47c0a3ff42b6aa5764270259d27eb18c84a12a58ca000a6db34b13f6d495027e027cfa52fe3f0a5f4246d1d29945fa62a339c1c9d27eb18c84a12a58ca000a6db34b13f6d495027e027cfa52fe3f0a5f4246d1d29945fa62a339c1ca1e764210524902617e63bbe46458ea5384e4da6287aca3c616714a4e2c583bfb79e72a547c6a8a52154551fd7f836be301e84a6ab5b4325f798d43ee773a228f47e10a63767f9a45acb0aa67d71923fa1e764210524902617e63bbe46458ea5384e4da6287aca3c616714a4e2c583bfb79e72a547c6a8a54f893dbe74a42825e680f7a4ffc5c424f102149c1535981b5d3791bef4f2749dad9b9fbf31959e1e154c37be801acba4e14d54a4c05aeea493d8f91c34b7691df7b226bfdb63b21cab05723f8ffa719eb5352bbef4417ba4d9af2625ad79a8230850aa9cec80739d5200663f10aa131df84b8e3ee0778a9d2454551fd7f836be311e84a6ab5b4325f898d43ee673a228f77e10a63567f9a45acb0aa67d71923f7bed5c21041e8b26c75935be0f5612a61caa13a9b51e3c3fef3c0fa4a47c0a3ff42b6aa576427025b6ca4b1fcbca2ebe420981a612fd7724f7385ebf8bfb29a95f090aa6e2bd2625a29704a6959f00bc9d27eb18c84a12a58ca000a6db34b13f6d495027e227cfa529e3f0a5ed246d1d29945fa62a339c1cacca4b1fcbca2ebe410981a612fd7724f7385ebf8bfb29a95f090aa6e3bd2625a29704a6959f00bcd6225a1f62183bbe321387a6a7a64825ea03de3ecefea92882c013a6582e15a412ee0da610e494bfacca4b1fcbca2ebe410981a612fd7724f7385ebf8bfb29a95f090aa6e3bd2625a29704a6959f00bc504b03042d000000000000002100bdc64604ffffffffffffffff110014007375626a6563745f7465726d732e6e70790100100088000000000000008800000000000000934e554d5059010076007b276465736372273a20273c6938272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a2d00000000000000504b01022d032d0000000000000021003a3bade884000000840000000800000000000000000000008001000000006e616d652e6e7079504b01022d032d0000000000000021009941fd01d6020000d60200000900000000000000000000008001be0000007465726d732e6e7079504b01022d032d000000000000002100175104961b0200001b0200000900000000000000000000008001cf030000776f7264732e6e7079504b01022d032d0000000000000021006f08f279a4030000a40300000e00000000000000000000008001250600007465726d5f746f7069632e6e7079504b01022d032d000000000000002100b52c0c9d8c0000008c0000000f00000000000000000000008001090a0000746f7069635f7072696f722e6e7079504b01022d032d000000000000002100a85ff616f80a0000f80a00000d00000000000000000000008001d60a00006c73695f7465726d732e6e7079504b01022d032d000000000000002100bdc64604880000008800000011000000000000000000000080010d1600007375626a6563745f7465726d732e6e7079504b0506000000000700070097010000d81600000000');


--
-- Data for Name: problems; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.problems VALUES
	('transcript', '12', 'Orchard Hour: Late frost', 'failed', '127.0.0.1:48631 answered 503 Service Unavailable', 2, '2027-01-04 13:06:10.238024', '2027-01-04 12:56:10.238189', 4, 12);


--
-- Data for Name: recordings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.recordings VALUES
	(1, 1961, '4098 1714560000000000000', NULL),
	(5, 2003, '4190 1714560000000000000', NULL),
	(10, 1148, '2381 1714560000000000000', NULL);


--
-- Data for Name: segments; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.segments VALUES
	(1, 1, 0, 0, 0, 'Host', 0, 1500, false, 'The fog horn is silent.', '\x000000000000000017000000dc050000'),
	(2, 2, 0, 0, 0, 'Maren Thole', 0, 20000, false, 'We sail to Skerrimoal today. After the buoy and the reef, it is the gull or the harbour. Is it the harbour, the lighthouse, the gull or the reef? We have the mast and the boat, but no gull and no skipper. The lighthouse and the ferry are by the boat and the gull. The keel and the lighthouse are by the anchor and the net. After the buoy and the harbour, it is the pier or the ferry.', '\x00000000000000007f010000204e0000'),
	(3, 2, 1, 1, 80, 'Speaker 2', 20000, 40000, false, 'The ferry and the mast are by the rope and the net. We have the mast and the skipper, but no boat and no keel. The rope and the skipper are by the gull and the lighthouse. We have the rope and the skipper, but no pier and no reef. After the gull and the lighthouse, it is the anchor or the ferry. We have the reef and the rope, but no mast and no harbour. After the mast and the keel, it is the anchor or the harbour.', '\x00000000204e0000a1010000409c0000'),
	(4, 3, 0, 0, 0, 'Host', 0, 20000, false, 'The ledger shows a shortfall. Is it the net, the keel, the reef or the rope? We have the rope and the reef, but no mast and no skipper. Is it the anchor, the buoy, the lighthouse or the rope? We have the buoy and the reef, but no ferry and no lighthouse. After the keel and the gull, it is the boat or the reef. After the pier and the rope, it is the keel or the mast.', '\x000000000000000070010000204e0000'),
	(5, 3, 1, 1, 79, 'Ilse Varnock', 20000, 40000, false, 'Is it the harbour, the lighthouse, the mast or the rope? The gull and the tide are by the rope and the boat. Is it the lighthouse, the keel, the ferry or the net? The anchor and the keel are by the buoy and the gull. We have the mast and the tide, but no reef and no rope. After the ferry and the gull, it is the skipper or the rope. After the boat and the rope, it is the pier or the buoy.', '\x00000000204e000086010000409c0000'),
	(8, 6, 0, 0, 0, 'Odile Brancq', NULL, NULL, false, 'The café opens at dawn. Is it the bun, the crumb, the yeast or the rye? Is it the rye, the butter, the baker or the crust? Is it the loaf, the oven, the butter or the flour? Is it the baker, the yeast, the crumb or the wheat? After the bread and the loaf, it is the crust or the flour. The loaf and the dough are by the crust and the crumb. After the rye and the crumb, it is the wheat or the bun.', '\x'),
	(9, 6, 1, 1, 87, 'Host', NULL, NULL, false, 'We have the wheat and the salt, but no flour and no bun. We have the flour and the wheat, but no bun and no crust. We have the bun and the bread, but no tray and no oven. We have the crust and the crumb, but no yeast and no dough. After the butter and the crust, it is the yeast or the baker. The yeast and the butter are by the crumb and the dough. We have the bread and the yeast, but no dough and no crust.', '\x'),
	(10, 7, 0, 0, 0, 'Host', 0, 20000, false, 'The barrels have arrived. We have the pollen and the plum, but no orchard and no cherry. Is it the bud, the harvest, the pear or the apple? After the branch and the pear, it is the cider or the pollen. The pollen and the orchard are by the bud and the graft. Is it the harvest, the honey, the pear or the cherry? The apple and the pear are by the graft and the harvest.', '\x000000000000000071010000204e0000'),
	(11, 7, 1, 1, 76, 'Ilse Varnock', 20000, 40000, false, 'The orchard and the hive are by the pollen and the graft. We have the branch and the pear, but no orchard and no blossom. After the orchard and the hive, it is the cherry or the pear. The cherry and the orchard are by the apple and the harvest. The branch and the graft are by the bark and the pear. After the honey and the orchard, it is the cider or the pear. After the pear and the pollen, it is the graft or the orchard.', '\x00000000204e0000a8010000409c0000'),
	(12, 8, 0, 0, 0, 'Host', 0, 20000, false, 'The lamp needs polish. The buoy and the reef are by the skipper and the net. We have the tide and the reef, but no gull and no keel. The boat and the skipper are by the pier and the harbour. After the buoy and the mast, it is the boat or the net. After the lighthouse and the harbour, it is the mast or the boat. Is it the rope, the lighthouse, the ferry or the pier?', '\x00000000000000006f010000204e0000'),
	(13, 8, 1, 1, 78, 'Ilse Varnock', 20000, 40000, false, 'We have the net and the anchor, but no ferry and no tide. After the reef and the pier, it is the gull or the buoy. After the pier and the boat, it is the skipper or the anchor. The reef and the boat are by the rope and the pier. We have the gull and the rope, but no skipper and no harbour. The harbour and the tide are by the reef and the gull. After the anchor and the gull, it is the pier or the buoy.', '\x00000000204e000094010000409c0000'),
	(14, 9, 0, 0, 0, 'Host', 0, 20000, false, 'Storms are due. Is it the pier, the net, the reef or the harbour? Is it the skipper, the reef, the buoy or the keel? We have the tide and the buoy, but no rope and no harbour. Is it the ferry, the boat, the harbour or the reef? After the reef and the tide, it is the pier or the harbour. We have the harbour and the buoy, but no rope and no skipper.', '\x00000000000000005d010000204e0000'),
	(15, 9, 1, 1, 75, 'Ilse Varnock', 20000, 40000, false, 'The anchor and the pier are by the net and the buoy. The lighthouse and the anchor are by the harbour and the ferry. Is it the ferry, the buoy, the mast or the net? The boat and the harbour are by the gull and the ferry. After the skipper and the gull, it is the buoy or the boat. After the harbour and the lighthouse, it is the tide or the mast. After the tide and the keel, it is the harbour or the boat.', '\x00000000204e000096010000409c0000'),
	(16, 10, 0, 0, 0, 'Nessa Quillon', 0, 20000, false, 'The heirloom recipe is ours alone. After the oven and the baker, it is the wheat or the bread. The flour and the butter are by the crust and the salt. We have the baker and the yeast, but no wheat and no butter. The crust and the bun are by the butter and the yeast. Is it the rye, the butter, the dough or the baker? Is it the baker, the wheat, the bun or the dough?', '\x00000000000000006f010000204e0000'),
	(17, 10, 1, 1, 78, 'Tam Quillon', 20000, 40000, false, 'After the tray and the dough, it is the salt or the oven. Is it the baker, the crumb, the wheat or the bread? Is it the dough, the flour, the butter or the wheat? The tray and the oven are by the bread and the bun. After the dough and the yeast, it is the loaf or the wheat. After the crust and the crumb, it is the bun or the flour. Is it the tray, the baker, the bun or the rye?', '\x00000000204e00007c010000409c0000'),
	(19, 15, 0, 0, 0, 'Wren Tallowby', 0, 20000, false, 'The queen flew to the belfry. Is it the orchard, the bud, the bark or the plum? Is it the blossom, the bud, the cherry or the pollen? We have the graft and the apple, but no cherry and no bark. We have the blossom and the bark, but no orchard and no honey. After the graft and the bud, it is the pollen or the cider. We have the branch and the honey, but no bud and no bark.', '\x000000000000000076010000204e0000'),
	(20, 15, 1, 1, 80, 'Corin Ashgrove', 20000, 40000, false, 'Is it the honey, the plum, the blossom or the cherry? The plum and the apple are by the pollen and the orchard. The orchard and the bud are by the apple and the blossom. The harvest and the cherry are by the hive and the honey. We have the honey and the blossom, but no pear and no harvest. After the graft and the harvest, it is the hive or the apple. We have the graft and the plum, but no honey and no apple.', '\x00000000204e00009b010000409c0000'),
	(21, 14, 0, 0, 0, 'Wren Tallowby', 0, 20000, false, 'The password is gooseberry. Is it the orchard, the hive, the honey or the bud? The hive and the plum are by the harvest and the graft. The cider and the branch are by the graft and the hive. Is it the hive, the blossom, the orchard or the cherry? After the orchard and the bark, it is the graft or the cherry. We have the pollen and the cherry, but no bark and no blossom.', '\x000000000000000074010000204e0000'),
	(22, 14, 1, 1, 76, 'Corin Ashgrove', 20000, 40000, false, 'Is it the harvest, the honey, the apple or the hive? We have the hive and the orchard, but no pollen and no apple. The apple and the graft are by the bud and the cider. Is it the branch, the pollen, the bud or the bark? After the apple and the plum, it is the pear or the graft. Is it the honey, the plum, the branch or the pear? Is it the cider, the apple, the harvest or the bud?', '\x00000000204e00007d010000409c0000'),
	(23, 16, 0, 0, 0, 'Wren Tallowby', 0, 20000, false, 'The ladder is mended. We have the plum and the orchard, but no bark and no harvest. We have the cider and the honey, but no pear and no blossom. Is it the harvest, the cider, the pollen or the branch? We have the graft and the cider, but no cherry and no bud. Is it the graft, the blossom, the bark or the cherry? After the orchard and the cherry, it is the bark or the honey.', '\x000000000000000078010000204e0000'),
	(24, 16, 1, 1, 78, 'Corin Ashgrove', 20000, 40000, false, 'We have the blossom and the graft, but no apple and no hive. We have the cider and the blossom, but no plum and no pear. We have the bark and the branch, but no cherry and no bud. After the hive and the pear, it is the harvest or the branch. We have the hive and the bud, but no honey and no pear. Is it the branch, the hive, the cider or the apple? Is it the blossom, the plum, the pollen or the hive?', '\x00000000204e000092010000409c0000'),
	(27, 17, 0, 0, 0, 'Pell Osterby', 0, 20000, false, 'The millstone came by barge. We have the wheat and the loaf, but no dough and no rye. Is it the salt, the bread, the oven or the crumb? After the yeast and the bread, it is the crumb or the flour. The salt and the butter are by the bread and the loaf. Is it the butter, the loaf, the tray or the flour? Is it the flour, the baker, the bun or the crumb?', '\x000000000000000060010000204e0000'),
	(28, 17, 1, 1, 76, 'Host', 20000, 40000, false, 'After the salt and the bread, it is the rye or the butter. After the bread and the yeast, it is the rye or the wheat. After the dough and the tray, it is the butter or the crumb. We have the oven and the yeast, but no tray and no loaf. After the baker and the crumb, it is the flour or the salt. Is it the baker, the butter, the flour or the loaf? Is it the rye, the baker, the dough or the crust?', '\x00000000204e00008d010000409c0000'),
	(29, 18, 0, 0, 0, 'Pell Osterby', 0, 20000, false, 'We start at midnight. The tray and the bread are by the crust and the flour. The rye and the crumb are by the wheat and the salt. We have the oven and the bun, but no yeast and no baker. After the baker and the flour, it is the loaf or the salt. We have the rye and the loaf, but no tray and no dough. After the flour and the salt, it is the yeast or the rye.', '\x000000000000000067010000204e0000'),
	(30, 18, 1, 1, 80, 'Host', 20000, 40000, false, 'We have the flour and the rye, but no crumb and no yeast. Is it the rye, the bread, the baker or the flour? The crust and the butter are by the tray and the salt. We have the oven and the loaf, but no bread and no yeast. After the loaf and the dough, it is the tray or the bun. After the tray and the crust, it is the salt or the loaf. After the butter and the bun, it is the wheat or the crust.', '\x00000000204e00008b010000409c0000'),
	(31, 5, 0, 0, 0, 'Speaker 1', 0, 1632, false, 'Good morning everyone.', '\x000000000000000005000000000100000d000000800200001600000060060000');


--
-- Data for Name: shows; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.shows VALUES
	(1, 'Notes from the Harbour', NULL, NULL, NULL, 'en', false, false, false, '["language", "title"]'),
	(2, 'Family Tapes', NULL, NULL, NULL, NULL, true, false, false, '["private"]'),
	(3, 'Old Drafts', NULL, NULL, NULL, NULL, false, false, true, '[]'),
	(4, 'Orchard Hour', 'A year among fruit trees.', NULL, NULL, 'en', false, false, false, '[]'),
	(5, 'Listener Post', NULL, NULL, NULL, NULL, false, false, false, '[]');


--
-- Data for Name: spans; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: speaker_names; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.speaker_names VALUES
	(1, 1, 2, 'Speaker 1', 'Maren Thole'),
	(2, 4, NULL, 'Host', 'Wren Tallowby');


--
-- Data for Name: topics; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.topics VALUES
	(1, 1, 0, 'Flour, loaf and crumb', NULL, false, true, '["flour", "loaf", "crumb", "yeast", "crust", "rye", "bread", "butter", "baker", "salt"]', 0.33804434537887573, NULL, NULL, '{"en:flour": 0.348, "en:loaf": 0.333, "en:crumb": 0.333, "en:yeast": 0.333, "en:crust": 0.317, "en:rye": 0.317, "en:bread": 0.301, "en:butter": 0.301, "en:baker": 0.284, "en:salt": 0.284, "en:bun": 0.267, "en:dough": 0.267, "en:tray": 0.267, "en:wheat": 0.249, "en:oven": 0.209, "en:keel": 0.000348, "en:tide": 0.000328, "en:anchor": 0.000311, "en:branch": 0.000311, "en:net": 0.000311, "en:cider": 0.000311, "en:plum": 0.000311, "en:lighthous": 0.000296, "en:bark": 0.000296, "en:hive": 0.000296, "en:mast": 0.000296, "en:rope": 0.000296, "en:harvest": 0.000284, "en:pollen": 0.000284, "en:bud": 0.000284, "en:ferri": 0.000284, "en:appl": 0.000284, "en:pier": 0.000274, "en:skipper": 0.000274, "en:blossom": 0.000274, "en:honey": 0.000274, "en:graft": 0.000264, "en:cherri": 0.000264, "en:boat": 0.000264, "en:buoy": 0.000264, "en:gull": 0.000256, "en:reef": 0.000256, "en:pear": 0.000249, "en:orchard": 0.000249, "en:harbour": 0.000225}'),
	(2, 1, 1, 'Orchard, pear and graft', 'Fruit growing', false, NULL, '["orchard", "pear", "graft", "cherry", "blossom", "honey", "apple", "bud", "harvest", "pollen"]', 0.331986665725708, NULL, NULL, '{"en:orchard": 0.354, "en:pear": 0.354, "en:graft": 0.323, "en:cherri": 0.323, "en:blossom": 0.307, "en:honey": 0.307, "en:appl": 0.29, "en:bud": 0.29, "en:harvest": 0.29, "en:pollen": 0.29, "en:bark": 0.272, "en:hive": 0.272, "en:cider": 0.253, "en:plum": 0.253, "en:branch": 0.253, "en:oven": 0.000355, "en:keel": 0.000355, "en:tide": 0.000334, "en:anchor": 0.000316, "en:wheat": 0.000316, "en:net": 0.000316, "en:lighthous": 0.000302, "en:bun": 0.000302, "en:tray": 0.000302, "en:dough": 0.000302, "en:mast": 0.000302, "en:rope": 0.000302, "en:salt": 0.000289, "en:ferri": 0.000289, "en:baker": 0.000289, "en:butter": 0.000279, "en:pier": 0.000279, "en:skipper": 0.000279, "en:bread": 0.000279, "en:crust": 0.000269, "en:boat": 0.000269, "en:buoy": 0.000269, "en:rye": 0.000269, "en:gull": 0.000261, "en:crumb": 0.000261, "en:yeast": 0.000261, "en:reef": 0.000261, "en:loaf": 0.000261, "en:flour": 0.000253, "en:harbour": 0.000229}'),
	(3, 1, 2, 'Harbour, reef and gull', NULL, false, NULL, '["harbour", "reef", "gull", "boat", "buoy", "pier", "skipper", "ferry", "mast", "rope"]', 0.32996901869773865, NULL, NULL, '{"en:harbour": 0.415, "en:reef": 0.341, "en:gull": 0.341, "en:boat": 0.325, "en:buoy": 0.325, "en:pier": 0.309, "en:skipper": 0.309, "en:ferri": 0.291, "en:mast": 0.274, "en:rope": 0.274, "en:lighthous": 0.274, "en:net": 0.255, "en:anchor": 0.255, "en:tide": 0.235, "en:keel": 0.214, "en:oven": 0.000357, "en:wheat": 0.000318, "en:branch": 0.000318, "en:cider": 0.000318, "en:plum": 0.000318, "en:bun": 0.000304, "en:tray": 0.000304, "en:dough": 0.000304, "en:bark": 0.000304, "en:hive": 0.000304, "en:salt": 0.000291, "en:harvest": 0.000291, "en:pollen": 0.000291, "en:bud": 0.000291, "en:appl": 0.000291, "en:baker": 0.000291, "en:butter": 0.00028, "en:bread": 0.00028, "en:blossom": 0.00028, "en:honey": 0.00028, "en:graft": 0.000271, "en:crust": 0.000271, "en:cherri": 0.000271, "en:rye": 0.000271, "en:crumb": 0.000262, "en:yeast": 0.000262, "en:loaf": 0.000262, "en:pear": 0.000255, "en:orchard": 0.000255, "en:flour": 0.000255}');


--
-- Data for Name: vectors; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.vectors VALUES
	(1, 'Xenova/all-MiniLM-L6-v2', 1, 73, '\x3ef1390ae0117fa030c900d4def0ca231dbd018b1a3704df0b28f8f2eef2f40426d5e0baff2b151bee16c796ea1afff650e622f335fc17fd0028fff0ea1b13f6221fe01e250a0d19fe15252112c2dcffe702d302ee031b0bcb23ebc2ba2f370620f2a55afacac6a7032ad31edee5d1eb2328f0dfd323df132fdbd8121cf2d9001114f91336d3371cca1a13e6c9a23bc82c2fe0a1ff1de1011b150bc61f2ffd1b65d132f9140fd2bdeaccc2f6e1fcc7252a023617fe1f302138bce4b3f01c17a907f7ced4e6b40aefe710e3040703fed4c8fce7f818141504d324c51c020bc800ec34f218fa324348d93c0718ce1e420a6733015ade13ece7b141f06902e61b36e5c8252b44d3ddd90105260e084e32f2ee0b6bfb41471debcfe110d83bd715cbf1080c2366c914f5fddfc605b6e9f71ee727d1091bf12b0bd834d95a24f1f700e71f20db20c420dfc4dc0baf2f0b43f9c7ebf4962947d90109e75add0818da28df05fd0ed914ffe4f722e8fe001153f5bb33135710120b051717bdf508ecbd22'),
	(2, 'Xenova/all-MiniLM-L6-v2', 2, 72, '\xeee11202fa0810dacbe82cdfe3121622e9f418fc0c00ccf4e0f90905e8d8d21ae301382ffdfe34f2f4d9064be4f410f2f527d3d4fccd0c20c9042e02270efee6f4eddaeff6f615cc1bf8e9dced02f21dcbdef42a1f061513f1fb19efeef1f309aef3ca094306f5f40408e72eeef8e61e0101dc08c7001ffb31002415bf1327001025f6e93e00f31bd1fa05fae3f800e8e6fed1b413f00bc100dae3c91f2e48df0beb03cf2507b9100aed05290cc7224e32340fa081260416e2fcedf7eed34fa1392215d2dd03eeeb093711feea080614d738eb0314cc08f81412e1faf9d9cc00f71befd4e8d83cdcfa1ac3081729cd04332a08df0af40b3929453a00092303121818cb451b45f1f707d10a0bebf7f70a091aed1a16ebf913dae2cfed19feec243803f604aaffd00ed7f2dfecee39ff1b180ee4f8d0e1491758e0111dea1f10003537e100fc100508ffcbf100dc0916fd13e81aaa1402f627df271f2315253206df0a1bfcc411d232fe0eea00f41d0de82535fedf2c241c4917f3f209ff1ffc3307e714fef7002de4b0f446d2f6112d2ff70e31fe1defd2b4b1dc0721ffbea3efd4111e4105113be7d8f63d66eceff7dee115dce3fed40bf9d9e913012e19d9f01704e60de0dee3cd2410dbeeec0bfc399ad9f70434eb1801bb2224e7121ae717910da3064f06e3f8f814d73604c6db1dd5f2bffbe5f6271f281124fca40f1c00f01ee5f05e17eaf3b92408fbdcf6ffe40cfcb08609003aac18c5fcc90f430ee6170916d857e1d001fedb134ecfab2c27244421a38fe70e0feb03dd0adcb729b16b5742a5d410ecc8ee24f910d6231822e756c6150dae02f72a36ec252301cf00f026fc9ef6f03d8ef0ffb6d70153ad162027f7cd1bee216d2c314eff18fcfc224517ab773865fa0428c41fe3cbf8e6eac638ca1a0ecace0fd1e7e5f81ef4dc25561009cf810acd26d7e9dfe3db1ff6f73306f001d2d35a3b5adb2929a7000e002022def2f14313fd08d2172be8f9f3e4dbf03ed5071d105ab7202f353c4d351ccaece1fde5ddd5451140e401f525fc1a242a0b0020211a361f0ce8260ffb350e'),
	(3, 'Xenova/all-MiniLM-L6-v2', 1, 71, '\x0e1820eb15170e02e2f432e4ddff041feb1e371534f2ee15afdde024f7d9c30e010c2520100d14dbebea1634efe201ddf409dcf706fcfb1ac6f91c034d09e8f10c24ff19e8060ee417ffffdcf4d5e9dfd9efe828f9f11aebf5e526e0eef2beddd5e7d6312b2014e92216e40c0dea1140fb03df07b8e6ff262cf91bfbbc2d2200051f00ca5e06dbf7a33900fede16eae4f91bf1c4cfde149d22f200ed3831260d19c715ee32f4dbf208e7f91ddbc342452b4d16b481def600f6faed20cfcf14bf0f3e2ff3e8efd1bf0b18072cd9080605f11de80ffef32aba0415e6212bfadf00d516e3b114eb34010412f0d8c22de2070c180de031eafa5d3731391a24d60ef21d20ca2e1328e606f3e1f8e2bee3012dfc2adff90de6c62fd105e306f4f1ef2c75e003cba615df2a02c2f409c9f7ecfa30e216e1d9e1241821190e2ae012fc001d0fdde016323518d3cd0b0dd20eecdcf8deeff406151926c4083d551a2f341cf807250edc19de6400f6e4f50915fa23390a03c00309f22b1e2a01ff0aed3e12faf115f4fe1021dbafe238ceeff12249f30718fa19fadfd4bffd10230dc3a0efd80e2b3b0df520faee01224ffeecfee9ec16f0df06e60902cf07120f371be8e10f0cd705e8cfffc52a10f0e9f6ffec2f9cd0050c21eb2005d4211eedf90e0d0b9efea70f3f0ee9fa0b0be53c00cae61cf800cbebd5fb170734120e02a60e01000731e7dd4024e313cf1bf509dbf114bef60ebea305ef2093f2d708d9093e25e829f004b643f4ba0916def643e6aa2b353c3517b38aec191bf806d7fed9cd41b65c3c38b9e1f3e5d0f525f50ef31d180fe848f30917d000e41c32f22e27d7c000ed22ddad07db32a6ff1dcbd00d42c71f1f2af1ca1af21659233a4ff51afd0d1a412dd26d4546ff0c27c518cec604f9eec832da160ccdcc07d1e7c80026ecec2d490502d58101d31ae6f3d2f8de18f4041b08ee00c8d03c2a46f6292ebc181a002f21e2fbf936fe0500b5f607def8fbeee5e831c10a110b4cca201e4e33434713dbe9efffe3f8d3521124e50bf3210a191d1e0fe72e1926531b0ceb24f5223317'),
	(5, 'Xenova/all-MiniLM-L6-v2', 1, 70, '\xeb3a68321213112348e2be3cf027c33af994d179c2112a33ca32600003b0bc47ffee3a0301cb0c0b2b13ce2431291910602bf5cdbdf2153aeee04d19ea3424056ddbe70ccc29d9f227fcf11dedf05c11dee5e405e23eff4516ccb21c11013e11e3dbbc7d4449dd3213f2f901abbb0cfd16e5332ae93ae5f9ede5fb0fd51c14005e261e3ecef207f3f5e72f269f13d341f34b2cf8d701196106f5feb805032cd6023405dc0deeabf5122221bdc4eb0733f5d01f16ce0ec0e9e1490f65f21f05be94d720de15d1febc1b320316ebf916e9320b44ad202d31f5fbd7bc24493aa600440181ede5e11cfea8282ac730f534f9643ff629b2fcdc1fd014243cc6c42112b9ec051c0d0b08d81c1fbe0b05c9ee3df834f0c80515e6f503ae281f9d060ae70807abefe8c1ede6d0f41015ead5f005e508312bdc9b6e0e2ed9f2dfbe1b1d00eb1f043fe3f9f9fff9411163c6de1d0e0e26e4fdda2231f35dffa6422924fc06b3f2cbe5213701d2cbc8fcafccef0fc39b03f5cd23462af90bc3ebd32e113f33'),
	(6, 'Xenova/all-MiniLM-L6-v2', 1, 80, '\x1d0213eadc23f50419100ae9f8e60cde0ce03604370a0bfe01111df8d3daf918100517fb45f93705f5afef050b000bdf1b0df0f60ef9fd0fefff1015d7edef0a24e1c6fef7fadc1405e30b1b0cc1eef1e4100123f71510fb1ce4dfd6002bb0dbe9fd033b0e0f2bec1214fa06000021f4cacff8ea01ec010dedfef0f1c41af900ed2affed24d3e810d0030c19f61ae4f6f8fbf9cef62f1af0fdd600f1d8164f0600f7fb120a11e60ff0f31405f8ec1d2727fb20fa002322e5070711171312ebfef7d92deb200cefde2af80afaf908f8017fd00ae6b51f23f9d420e80a3929da003df4f909eb1847b0c80b06e94b06f7051e04ff08ee1ef51e010e2639bed8e6cc3c1af537e31d05feeee409f3ebeb05f6ec0604f5d1db053dc7e8fb0403f9201a53d3cafdf9f6e11c1dd30a090bc6d0f7d3df051efd0c1df50f3421461ceb18000cdb18311dd334ede424ee37f52de700f71d001be50c32faf3fff91c0d20def3f4edf2f7d808c7fd1bd514e1bff4f52d0502fd1012e0f2f5f1f01b0706f9efc1010745bfd40f27020f3919d00be0facf0bfd02025814050111231afccaccf51c1f271bdf40f64914d0d80af316fb08c70a1601ee2416ef1cc8061a1ca821fff0f3f4ccd8f81bc413f7e62eeb2d8fe8dab72426fd10f0200724c4ddd017429603ebeff9372b0956d6322b0b01d810220eadb3e7e009dae9f711fae123b11ce900cb2003eef2e7f313c7f5d14bdd3ce2ed01d817e5d9563fe00adc13ddc60265fcf9e3063afd3ef63a06ddff1a12e6253842033a112b263109170b08460804e000fdd83cde1af1cceb36ff04e9eef5dcf169c7f8de960a051cd10312242f30dc002df4ec40e60c5494bd20ffac16e3fe32d93010f6f17fe454effe1446c8dbf5be6eecf11be124e7e8b9ec21e4eefd28fbef1ef2c8d2ba1d419005170df6ef481169cbd1caf222ea360ab9271cefc7c5ece5cd1033e41707deff21403c1ef62e0043f5dc142bd532f8bf020537fa36defceb451e13e3261efeed040153161ad4d906cd10f0b2f8cbe71df83ec6d1ecf91b2eedf0fdf5efe71ae4dc2ce6fbfde9c0'),
	(7, 'Xenova/all-MiniLM-L6-v2', 1, 79, '\x172636e61c324acdf41157e8cf0513331fef1dce1737e912d51494dfce9adc280105fafc3f074f0838e40037ce42d81449140cf40211112c16df13fee8f3c7d1f9bae93956affb2db404f9161bd2b005b910c3c4ea34d93ed3efe8d90d0702db049ffd4b13280b87e6f381e0ee301df9f0d6e211cad5eff51007380fa6e51f00d6fa204000f8170102d3aac916f5b3a3e632f3f89f1fb400f90209c80dfa783726f218015ad219d8f4ff4f54f3e6dce1171121344425f3e40809c9fc2137d4cfe7f902fa2b32e1e901d71d32f53b250cda08e0f9ea220cee0712ee5117fb05000b1df9001c151fecc3d9d22145f6162c2e30d03cd5460bccfd033fef3cd576b9c720db111e28f618f3f7031fd9e809021e3dff1acde4fed51dcfe7d6d60020a2f7c307d9dfed0b5afaacf30c01e2c6efbc21df46679e38d8edfdd03f1102fb00f32408091e271a60c5e3d827e10943aa0a14f8a5d61c1907910e3eeb21013c2fa7fb1908dc48efddc2cdec12b1d6c433d22e2d064f00f10a279e542b16fc1e1835013eba2e5a6badf3465dded2f64a6c06071bdb1fe5f8f3021c8aeda689b2560417e2d9fe0a41022af91d07a5402ff65a0106f7c4ecf86cf6ec351a0bddf3c6f1c1e0325f85e50fc3ff251733c5bdcd931abdf50438c12eda0bf6c321eed405dc84084d1c0c119ec6cbabc3eb341b080fe1b7020ad011602a21521fb100ee00e63f55351efe0f06edd4aa9f1e18aeb1d4f1d6e1a45fa33e01bf0bd557ee621f21fe0e012eb13bfffb0a477240ff0e0528f423173a1cef160c0fd55f1af2c6e0f13110d7f716e6b3fc42fe1dd55f05faa622e2fbf200f5e42be8ff3f0af2d300beed19ed0c0522e3cce60f083dcbc836345bb04fc97f14be03d91a3672e240a0a4181f0d11d8d02adae3162efb02a817ed25d4f3e7e826d449fedac8c6d13bcc13c9efd999fe1e4dc8a2c30c1f13cddda809f35769ca420d1418c115190f100018fa02e23327c636a8e9f748c81c18a320500ddacf44e222d02c39b9f5f8601fcbe6d803fb23d1d203a2e8f5c2b6e21cf81d3e1845c8f60d23c2514d470c11fc'),
	(8, 'Xenova/all-MiniLM-L6-v2', 1, 78, '\xf2f514e9070435e09d0c1dc0d8241e41f8e40f1446ef07c2cb0bf92a18ced03cd1f2332a05df220bc9d3f74fedcf12daef04d0cf18e52710e7171be93e0de5e52502baf9f2cae7d70523d5df08e6dd0fc3d6d74d35092019cf2ef0f4ede6e005c9f4c24339041ad3f9f8f150fad8fb00c701dae704c9301942121521aa150a001229cfe3501e0322bef10f22f4fcf9d93f01c5a80af30db7f4f1f2ea044338092de90dcf2ad4defbf0fd047ae1d0fd1e3f3b01ca99010c1ef80305c5edde23c27f1b39e6dcddd3c9ea38ef090708042ed13efde602da41eae91e041d24cda4000a1bbfdc19f73192011ed3e1ff1ddf15042d110a162b074ad9322adbba0ae4082212d3491e10ed4f34bf1feaa6caecfedd230207ffcdce12d5f1ec152304e1513e01f6e7baf9e20b0f1100eaf43b0709200ff604f1971bf602da1339ba0d4b003c28f11c09de06fdf5cd0513091bf4ff01f4fbdcf7021125e132193c1b394800ef0d16fcb8dcb127f90de20b070e0012e7240ede3015032b3c3fe514274d29da04dc1ef0051233d1cbda36dfee042444f5111ff70ff2dad1a5d9081e11acaa11d714322ffb0a2e04fb02395405ef09f3030be1e7fdf30afbdee103f03815e8e7f611c604f2d7ecd32a0ad9edf4f9002cacdb16ee2fee1809d70e20f90a041f1a94e3a1083e0c19f61924ee3811ced3130afeb804d1fb1feb2f12fcee9711fb000d2fe2c95d15e3e8d812d8f8da03f6e5e644c9a911e8fe9a0be9f9dc263d1eea11ec03ae32fddafb16e20e39d9a03a462f3019a981f70affe70dd00cdbcc25bb623942b5f5f3f7c6f71cebefd1133121e542f40df2c302e63116e11623f6c000e71815b2f0e3549e150ec4ec0b25c1203919fac30ce11c68213760e70e10071c2a0ed669214a110e25b70ff0d5ffeefac81dc5201bc7d129c7eac8ef08f7ec214422e6cf8805c526dbedcee1d70af0053106fbebc7e6373860ed1a12a42e1200233cecf0de230e1f0dd9f517ea050d01f3ea31c4181c185dc1151b2e36473b1ad1fe1c0ee2e9d9522128e5f8f312f5292b2b0af415131f2d0d0c0834f51a2f10'),
	(9, 'Xenova/all-MiniLM-L6-v2', 1, 77, '\x13ed501b170819d3bbf515bc02061054f2091b3a122fcc0ebfeb10240bd7a90df2e6380c0b052108e2043752fad200e61313d2de23e002f4f0e629ea20fad1f13126d6210bdbe7e9330815e3ebe4fe13aec70cf60cf345fad129fce9020bf914bce2d21327f01bf42625f0f8e8d6ec34fcd6d810cbeff7f62bed0303ce2420002a15d5dd600bebf1dff7081ae5d0f0b40d2ebab8edbee9a9ffe21cf6374a301520dee2b61ef9e0e117def041e481310a2f3c1fa594f103000bdfd313d7dd40a3632f5eecd8b7e5b9f121d9eef4111f2fd1220900f7e1ffd60231ed0a4407bf00e220f4c0faf535da13efb8efd113db36331ceabc16f11447182d360c17fb11331a2be864162a081909e711cbd70205f3ef26e3281cf3c027e3debf110d09ed1a2802dcb8d70acf0fe409dbf5ccebdd202313fbfba4d02be44d002118b90e2800470a06ee021e091c02c501130e0bf9ccfef1f4b619f71248f20a283920333507b6ee0b23fdf5d4522315e511ec0fe6382a0310081618fb430a1f0c1bd80f2915f8d52af50f1428d0aec92bcef9ec2d41f2fd2ff917e3c6ccc40923170ac288f5d0141327060028f404050b580dde0bdcef21f0c8f8f4080cd104eb1c2509f1c62406d402e7bb11d137fff1e5f3fbf33897d4011621e02105da3d1dfefc023027adf4c1fc2e2504f61401f32b09d6ef10fd16c3dfd0e717f0362a02019e09fc000036ebd44125df1dd3f90016eafd1fc7fb35bd8f0de0ee8bd2d1fae20e3b33fd2af30294350ebcfb13e5e258ec902934663015a382031429f902dbf7ebc85dbb642d24bff61002cd071ef009ef290d0fee4a0204fdd102f41521f32e23c49200f111d1a1e1c945a7f933d7d7182ba7293124fcbd25dd294d193845f3ff15fe1f4e3dfb693645151118b816d7eaf90004e035e61610bbcf0bdce5c6f026f6f7493108e5e681f5b911ecf7cce60426eafd1efce8fb98d640284d080a25bf152a003a19fb11f223de0615c1efe5cef303fdeed62bb0fb1e0247cf3e1a3f2527511bf0e70605f3f9ba4f1219eafff31f231a3d2f16e6311d1c5503050a38024d4c29'),
	(10, 'Xenova/all-MiniLM-L6-v2', 1, 74, '\xe61b25f0d527ddecf32604e11dbef2da0afde3cd1fff200c0c1d150af2c00b23fd130cf136162ef8e70bfb010e0fddbe0d1513ff23f9040cc5f9f711b60de5cff9fae0fbeb02d904f01f130932b5decab21e0c0805050b1b31e9cbca300fe8fbe4eef31518e95dfe0c25e4f00dddf310c9f1fec934d4fcf602fd1524a5f30200ff31022428f5ff0bd4130228d41df202110a2dd3d1520cf401071adbe3054bedc9d0d50cea28122afeea2cf7e7e5ff456d0c2d001e0821f6e11725200631bf3aeffd11f209f1e3fb18e202f41e00ff072fe1e90cb70e040fdd260a071e11e9001bf819ed0a0c28a2ed19dad930eac519e41230d7ed69fb3e1aeddb7fc4d80db87ac6ec18d517e900a9e402f0f70b09dd17570d05f3e4032ecf1a09071feb210d50e1e0efdc1ed22d2bd23b16ffd7e8e6dfdd10160d0f2ccf0a192e2b26ef260025e7ddf52de732dfdffbf9330a1ff5c6fa0e0514fb1c16c9ec0128fc1022e7f3ecf309e6be24b6f90622fdfdebd8f8e1110cfb1714e4eb25f60337fb19e900f4fb1427c6ce1e1203233720c501efe5cf01ff15f947060f0615431a18d4cce716002e20e349004cece2df0bf30aeefcccfb0112de3326eafddb0c0b349915fbeddbfac0d6f41cb11419df26da30a7f4f1b027120805e90d2219bad7e8112981e7eee8ef2e230156e71717fbe0ec051d2ab4d8e3df00e4f80b0f03f41dbb1ee700d2230803f8e4f01ee4bcf230ea33eeeaf2f8fdc1cf3e3ff415d71dd7d9096d15f0eeed4bf9240c28f4e32cf908e03242420f41002c2a360c1e0403371e0bdc03fde842d3161cdcd82c17f2ddf208bdfa74b7e6ce99fd1f1ed6ff0a1c2c43d20033e6ef33e4f65999d122f6c918f8092bd11f2aeaf277d445f1e40c4dc9cef5b8640afa11f529f7ddccdb06f5eaea2cfdee2dddd9dac7044093ea0514eeff391560b0c8cbf116e24836aa1625f1b8ced1dee00e48d51900e2f6164b453bf42b0037edd21826d333e8cd100226ef2ac6f2e2522521f91224f7f31cfa450510d7ea28ea12f4a523c7ed49fa38bad905e22039fbf11709f3dc0de7d746f90ff7f4df'),
	(14, 'Xenova/all-MiniLM-L6-v2', 1, 68, '\x04fa04ca124e44d113053ce1ded5082f1a17ffade2ebf3ede540c2efa28beb323628e2e80a034af025eb061fc524f6f33607fc0bf01deb45000911f4ffe5fceeebd9e02b46b1d623c4080b3009c4fff8aefccc22ee21c818de06fce419e0c518f2a2d64ef518fa91ecd2d8f6191410f713e5e4ef07eefc4412233afeabfef200ee271e232e01050ddcefd3b5fd05dcdcddf5ffdad73cf83c03c608e15c054d0c12f213f02dc21eea040936542de400364b1cf2123a1700fce81ff22bed16d0c0efeaeddce719ffd9f52ff519162c13e5c8f3dd3fd40f05e00ef30b1612f7d400e1e5efeb310900edf4f1061a2dc7ec4c2f48d12dbe7ff004250810313c0337dbcc19e2fb3beedf1509eae90c030ec80df042e0e2f7fe12df2701f3b2d90240020db6ebf1b9de141ee5c6fef4eb09cff5c522e32b62cc31251b2cc218f00612001ff303083134d726c4f0fc34c3fd02dc0015f2cbce31f70be81329cbdaf72c32ffdae210140de7edd3d2e8fdcdbf112a0c0b0a0732f8f51916db480b350719e10c052bd5114b4ebadf3268bdf5f5144d3113ffba16eee6dcfc41a3f9a4aed1381510e3f10b2248062ffb0611b41dfa0662e2f904f51c024c01dc2301d4dbe3d6f7bfd82e44bbe30ec41705162cc2bbfb9f10afffde39bd1cf030e2ce3af7d30a028df3520522fd83dad6a9f6fd2b25fd13f2dc1ff9eff94325163f20d01d1400f7f52633230b092c10c8bdc20201c3c4d3d0fcfdc21ace34febd13fc40fb4a2619dd0c1940d715fe051443693ee7ea0b2611292465f90620ff16e037ef13d7ede4f8e7cee205d6ebfb171417101216c7d905042ad812e2c12de4da26e7ead700f0f90df125ff23f8c0f4df1835e2004c3231b468b87f24d90ceb275567f85aa7ccf108461ae5ff25f1e9d70ae932e01bd717e8fbbc1e14ce4ae8e2a9c1f649d50cb1fc04a7e6282bbf94d004eefbc1f8d22cff2867df3530033ed30bf10e0f0009f8fd1a2a17da2ee5dee631b41130e71845fdd9a341091bdd0514bf0aeb1c2ed0eaecfbd60bfde6dbc9d806b8b8e023101d1b0944e3002216af312d2b05f8ea'),
	(15, 'Xenova/all-MiniLM-L6-v2', 2, 67, '\x22f224f01f4735c6041732d1dfdd1c450d0b01df0d14eb16e82eb102d096f742051ce9dbf4f338ee1915170fd73afa0f3ef7efe2e106fd24deef39190d0b01edefd5bf454ad1ea2cdb19fb2717d2e2f0acfbd724eb1fd01fdcf803c12202d518e781f43ce0071db0e7e6e3e60d0803f9fbead8e51ce9f30c130434f4b7f0f20007192b3f4de30504f5efb1c8f2f6ffdfe1daf0efbd40f62408d216e138fe44050af711fa10b61c0f050f234819f4ed292b0a271631fa04161722042d23f9e5ea0a0ef7f0d8e8efe8090f100aef0afb00e9f6ea2be0e5f3fd22e5ed212908c400d5d724252114eefef0e910fe30eef629345bdd15cb56efe4ec0d13162ef147d2d702f31d19ccf114f1de070916fdcb0b0d2503e2e50116cb33f204e1dcda0ce1eaeff9f7c1da0d16c2f0ea050be4e4facd08ef2d51d70e0b081cf91c250a24001e13ffe3180cee0fdbd7f72bd20a28e60c2c09ecf32d11f7d8f11ce1f809293ee5f0c00107fedcf5e8d5ebe9dcd4131fe8fd0f1b3df7df150ec940ff0aeffc0906e937dcdc4b3dc7f51e56c9f5e71d4c290000c114eeec01eb40b801b4a9de1c310fdfdd190846081ee11808e01209e52001e40cdf39f53205ee2a00efd403d5f3f9d0fb3dbef02ce121f42b39deb2f7ba02ba00df14d40fce05ddd32fede114e381f93001140cd5e1dcb4f110122aef0af0b0eeebff13631e2c1b01c315dc0001043f200cecfb1bf9c5f3e10612d4fcf604f1f9c622ea18f4cd0d013ff63ff22ef318e232d5250a16f72e6d3cebf91534f70f103e21010bfafac836ea21d4e1fcf9f2e1e911e9e2f624020a2a1401d6cdfdef1ec427ecbe14fbd70ef8fdd700e90cef051efe0f03d909f70820c2e94f5a22e348c872f6efff0613272e0833bce30b133bf9bb1620def9131f11f8d320dc23d8f6d0ef15ce2e13d6d7e4ea3de202d4f9cea2030821ddb8f714e917ce00e32b08163fe6082b0f28e328fbef120021eff80b1f13eb23f6f1e707b90414e61e2d0aedd13101ffdef522b6e8193c07d9f10402f915f2e7fce3e310ccd0f927fa08f4fc29e6f91724e6253d361d0eff'),
	(16, 'Xenova/all-MiniLM-L6-v2', 1, 69, '\xf7fc1deafc3c19d5f31442fae602092afa0f16aa03fcf003cd25c402b3a800242716c4f826e8331121f01018df26f7ef34f8e311f5080e3702ea3a1807fcf3e4f4e7d94226bfe808c000fe0d13b2d0fca711a919d826d123e612edc609eadb0fcf81e629fc07058be8dfd1260f2a000103ead4e910e0e3410e2c5504ca010b00051b132a3d03fc20fdecd6ce001befcbedede1e7bd20eb1a14e20bf43aed511839ed0c071ed01a0b1216485d21f0f1330f131a3f45f80a17f837fd240b10d7d2e9f1e1fbeffad7eafb2e0e14f92c42ccbce9162ff31ae0f11d1cdf12fc001b00e2fef5f02afdf1f4e4ce041939eb0e493242e12ce27cfee01603292146fd55a9c8e9f0280de2f42d09f1fbfffa22bdebf20bcfffd8140eba2ff1cab4d4fd3ccdfcb2fdc2a8d21610e7aec3f0e30fe4dbd61ae53c55d920131020bf29fd0b05000509ea041d29e137d1cff135b61f12de1d340fe3c91bfe1abeea35c6f00c3f38ddf80b1c0522ecece2b4ce11d3d8f439f625230f33ec131144b8270b29eb00f4160b2ec8114d57cb01254adae7f61852110404bdfdf4f7e3f940c30fb090cf3d0f21e7db1d18530134ea081dbe2021f13cf5f412df200b4aefff26f7e2e50ddadccdf8394daae533cffdfb2036c0bde3a001b60aff26b212d41edde218e0c312029af0550a1b199cdbd2c0f9f71534f40cd3d209f1ec07421c284615acff0000f0191c2d22090513ddd5d7ba140dbee1d1f2e5ecd844d930f9cb0ef746fc531f29f40ef22fb936f828f831783a0407202efe131a530ff30ff719e54cf919b4c9ddf5f2dce704eaed072513210e1b1ed4ab0aef36d114fede0ce5fd1805dfcb00f5fef9ef1cf825eeccd200002fd3eb4c3d3fd348cd7f11f913fe1a325a0f41c5c80cff3807cee414eafaec1c0126e525d21ddaf4d3fe20d137f7e1bdc5f95ae407b0efdcc9f1292ba79bf10ff901d2f2ad25ef3167e61f301e38de1ddffffd0013fbfefe2612f133e1eb0123b8061be80c3bf0babd32ee1adf030ca3f3e93927cde202010013dfedecaeee0ac7bcf4200cfb221c19dee31a17d83318380f0de6'),
	(17, 'Xenova/all-MiniLM-L6-v2', 1, 76, '\xf71d1cf1d10f10f6fc0b30d308ded7cef6fefee83417060d1a43fe06e9cded2e0c144306481138efead10d14f7ce1fd80535e1000ff7040af5f60827c104d8f9fddfe1f61015d10a0be713002c9fecf7adfc1ee2e3f4281423bdd8d2ed38a3dfd6def0511e0c68e62807fc02f0192131b4ecfbd308e606191b06e213ad15f100d61519f318e00515e3ec0534e13bd3bcdbd5f9b3b75418d91bc516f20422720f0cf7f13ce8f3002efad21400f1d4144738001efb1e291cec010e092ffd2400210ce339f70022cddf1b2cf3e9fe1eaafa7fc8deef961a13f204e6e322161dc60020fb064af5f359a6c40ce6d31de7241a180632faf755d219faf6031dc4cc0ebd651ce11e071ffc0edfe42615c9dd1df8101dd8fce2b0f232d5ecf823e3ff18ee78d6c0b9bf18e83d31bd173edfc9aed91ad8253acd09fdf41422541832183400430ef012270448fad823db1af033d9e1ed2806f4ea0c2f02d534f634100df5f418cfe805b4fec3f220f93adbd904bb1e1fe6103622faec15d9e144fe05e5ece1e4091fcbc438effd1c1810c604e6cdcf0e0a1bef4f0f10fb105d2719d8bde322fe190be23d014aeddfdd021f0ced05d608e9fade1915fdfde3fef840a602efedfdecd3e7e428a02d2ef218ed23adf4f7c01e0d151ec7091d15cdd9d20c108101dbdee026110047f30b1ff6f9e41b0e1b9fcce9c61be40503ee0eec1aad1bf600dd2ff30cebc7f526ddc9123ee83ae0db10f0f8aaeb53400501d416e2d5015e0deaf4f1430116160ff3e836ef04f32e434a1d3df6282e281a2614f6361d1bea16ebd332ca1424e1e72c2cfbe4f1fdba00699fe1d1a1162311f310f9f83a48dd0041e30136d50566b0c11ae7db29dffc11eff736f1e874e852f6e62d4faed416b55901f027e123f4f2dde808efe1d72d090020dff7c8d8f42c92e10e20f104150170b2bdd2ef3ce23d40c62813f7b5c9cce8ea0d53d1280aebfc015d382be715004ff5ee170bc23fd7dd0feb29e839c3f2d4511a0cf1011e07f52403102116e4e336f712feb91ec1e84cf032cdbe08d32541eff81601eee506e1d93d0319eaeada'),
	(18, 'Xenova/all-MiniLM-L6-v2', 1, 75, '\xf50e03becf21e11f1d2415efddffd0da2de621144d082afb2a4c3306e6b3f20b29031aef54084013fdb6f00df90919ed2109fee933fafa21e915041f9e11e6ef08e3c8f3032cc01a1cf1fd0325bffd09c724192100e80e3824eddce2fa2baafcf8da032a10fc58051109ede8f1f1330ab8d214fd25edf4fd08ffe50fa739e200ed19e825ffd3df16c2e40f17d212e7e115f0ea9ff21b17e70ae21fcde2fd6305e8fe003f04150eebee0d24da0fd82a43542838ff18152d15fe05ed17050de1fef3e626c5071edec3310ef00606ffcee97fc7dbd79e1b2e24df13f6ec344cd1005fe4f20deb0254aadd2e08d722edf50c002429e9f150d12a03e83749a8de02be590de231d317eed1f4effeefcee230e9f514e2e4f4dbfe17d0eafb16081d1aec5c9eaef7f60bf24b4cd020f9fdc2dfb6d7ecf741ea1d250af32937462d1b280016ecec1912dc3de8cd03f3410821cceddb351513ee151ae8041a0b301e23e70f25e3fb02ad30bbdc30dd1bcab313da341408fd1318dddb00dbe921ec12f3ded4000931c0d82df00f263c12e2f9e7e2bb07e91605560a1b0a1c3a2811c3c2e32d0b1e08db580454f8c4bf00080aedfeda1601f0f633150901f20af432a309e7f4fee8c7f0ed2bb82219eb1cfd1ab2edf4c52cfc1412e00d1b13cdd9d4202789ecf4eaed3421f363e51528eefeee0a211293e1e7d725dbf80c07fcfa22ac23ee00e422fa02eed1ea15cacdf944e735efe1fafdfbb5d6502fee1bd418cfbb056710f4e4092ef31c091600de380308ea2e31402050f8231f331516f7002b110ce80de8d22dce1533e0de331af9e2eb0abffe7fb2dfdb901c2a13db080efd1e36e0003feb0429d90d65abc719eed129e5f513e8ed2decf35efd3df3e32c53acd013bf5af8fc19e62ef6dad2e412dbeddb30fffe25f6ede3dd072488ef0a2ef30b25046d9db1cdf920ec3646ca2e14f2b4b8dce9e90251d81a1cf4f914574d20f1240049fee51012cf3ee2d103f433f02ecae4cf471726f50a1b03e51d030f131dcbed2bec12ebb01ab4e247db39c2ca01e1214301fe26fee6dcfde4e23cef15e8f6e5');


--
-- Name: corrections_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.corrections_id_seq', 2, true);


--
-- Name: episodes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.episodes_id_seq', 18, true);


--
-- Name: models_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.models_id_seq', 1, true);


--
-- Name: shows_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.shows_id_seq', 5, true);


--
-- Name: spans_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.spans_id_seq', 1, true);


--
-- Name: speaker_names_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.speaker_names_id_seq', 2, true);


--
-- Name: topics_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.topics_id_seq', 3, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: added_paths pk_added_paths; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.added_paths
    ADD CONSTRAINT pk_added_paths PRIMARY KEY (path);


--
-- Name: archive pk_archive; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.archive
    ADD CONSTRAINT pk_archive PRIMARY KEY (id);


--
-- Name: chapters pk_chapters; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.chapters
    ADD CONSTRAINT pk_chapters PRIMARY KEY (episode_id);


--
-- Name: corrections pk_corrections; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT pk_corrections PRIMARY KEY (id);


--
-- Name: episodes pk_episodes; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT pk_episodes PRIMARY KEY (id);


--
-- Name: feed_files pk_feed_files; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feed_files
    ADD CONSTRAINT pk_feed_files PRIMARY KEY (episode_id, kind);


--
-- Name: feed_items pk_feed_items; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feed_items
    ADD CONSTRAINT pk_feed_items PRIMARY KEY (episode_id);


--
-- Name: feeds pk_feeds; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feeds
    ADD CONSTRAINT pk_feeds PRIMARY KEY (show_id);


--
-- Name: files pk_files; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT pk_files PRIMARY KEY (folder, name);


--
-- Name: folders pk_folders; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.folders
    ADD CONSTRAINT pk_folders PRIMARY KEY (path);


--
-- Name: learnt_episodes pk_learnt_episodes; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.learnt_episodes
    ADD CONSTRAINT pk_learnt_episodes PRIMARY KEY (episode_id);


--
-- Name: mixtures pk_mixtures; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mixtures
    ADD CONSTRAINT pk_mixtures PRIMARY KEY (episode_id);


--
-- Name: models pk_models; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.models
    ADD CONSTRAINT pk_models PRIMARY KEY (id);


--
-- Name: problems pk_problems; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.problems
    ADD CONSTRAINT pk_problems PRIMARY KEY (stage, subject);


--
-- Name: recordings pk_recordings; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.recordings
    ADD CONSTRAINT pk_recordings PRIMARY KEY (episode_id);


--
-- Name: segments pk_segments; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.segments
    ADD CONSTRAINT pk_segments PRIMARY KEY (id);


--
-- Name: shows pk_shows; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.shows
    ADD CONSTRAINT pk_shows PRIMARY KEY (id);


--
-- Name: spans pk_spans; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.spans
    ADD CONSTRAINT pk_spans PRIMARY KEY (id);


--
-- Name: speaker_names pk_speaker_names; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.speaker_names
    ADD CONSTRAINT pk_speaker_names PRIMARY KEY (id);


--
-- Name: topics pk_topics; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topics
    ADD CONSTRAINT pk_topics PRIMARY KEY (id);


--
-- Name: vectors pk_vectors; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT pk_vectors PRIMARY KEY (episode_id);


--
-- Name: segments uq_segments_episode_id_position; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.segments
    ADD CONSTRAINT uq_segments_episode_id_position UNIQUE (episode_id, "position");


--
-- Name: ix_corrections_episode_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_corrections_episode_id ON public.corrections USING btree (episode_id);


--
-- Name: ix_episodes_change; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_episodes_change ON public.episodes USING btree (change);


--
-- Name: ix_episodes_published; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_episodes_published ON public.episodes USING btree (published);


--
-- Name: ix_episodes_show_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_episodes_show_id ON public.episodes USING btree (show_id);


--
-- Name: ix_feed_files_first_seen; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_feed_files_first_seen ON public.feed_files USING btree (first_seen);


--
-- Name: ix_feed_files_recheck_at; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_feed_files_recheck_at ON public.feed_files USING btree (recheck_at);


--
-- Name: ix_feed_items_show_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_feed_items_show_id ON public.feed_items USING btree (show_id);


--
-- Name: ix_files_digest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_files_digest ON public.files USING btree (digest, name);


--
-- Name: ix_files_stem; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_files_stem ON public.files USING btree (folder, stem);


--
-- Name: ix_mixtures_change; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_mixtures_change ON public.mixtures USING btree (change);


--
-- Name: ix_problems_episode_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_problems_episode_id ON public.problems USING btree (episode_id);


--
-- Name: ix_spans_episode_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_spans_episode_id ON public.spans USING btree (episode_id);


--
-- Name: ix_speaker_names_episode_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_speaker_names_episode_id ON public.speaker_names USING btree (episode_id);


--
-- Name: ix_speaker_names_show_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_speaker_names_show_id ON public.speaker_names USING btree (show_id);


--
-- Name: ix_topics_model_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_topics_model_id ON public.topics USING btree (model_id);


--
-- Name: ix_vectors_change; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_vectors_change ON public.vectors USING btree (change);


--
-- Name: added_paths fk_added_paths_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.added_paths
    ADD CONSTRAINT fk_added_paths_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: chapters fk_chapters_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.chapters
    ADD CONSTRAINT fk_chapters_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: corrections fk_corrections_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT fk_corrections_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: episodes fk_episodes_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT fk_episodes_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: feed_files fk_feed_files_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feed_files
    ADD CONSTRAINT fk_feed_files_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: feed_items fk_feed_items_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feed_items
    ADD CONSTRAINT fk_feed_items_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: feed_items fk_feed_items_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feed_items
    ADD CONSTRAINT fk_feed_items_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: feeds fk_feeds_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.feeds
    ADD CONSTRAINT fk_feeds_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: files fk_files_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT fk_files_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: folders fk_folders_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.folders
    ADD CONSTRAINT fk_folders_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: learnt_episodes fk_learnt_episodes_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.learnt_episodes
    ADD CONSTRAINT fk_learnt_episodes_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: mixtures fk_mixtures_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mixtures
    ADD CONSTRAINT fk_mixtures_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: mixtures fk_mixtures_model_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mixtures
    ADD CONSTRAINT fk_mixtures_model_id FOREIGN KEY (model_id) REFERENCES public.models(id);


--
-- Name: problems fk_problems_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.problems
    ADD CONSTRAINT fk_problems_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: problems fk_problems_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.problems
    ADD CONSTRAINT fk_problems_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: recordings fk_recordings_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.recordings
    ADD CONSTRAINT fk_recordings_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: segments fk_segments_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.segments
    ADD CONSTRAINT fk_segments_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: spans fk_spans_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.spans
    ADD CONSTRAINT fk_spans_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: speaker_names fk_speaker_names_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.speaker_names
    ADD CONSTRAINT fk_speaker_names_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- Name: speaker_names fk_speaker_names_show_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.speaker_names
    ADD CONSTRAINT fk_speaker_names_show_id FOREIGN KEY (show_id) REFERENCES public.shows(id);


--
-- Name: topics fk_topics_model_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topics
    ADD CONSTRAINT fk_topics_model_id FOREIGN KEY (model_id) REFERENCES public.models(id);


--
-- Name: vectors fk_vectors_episode_id; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT fk_vectors_episode_id FOREIGN KEY (episode_id) REFERENCES public.episodes(id);


--
-- PostgreSQL database dump complete
--


