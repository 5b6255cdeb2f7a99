import pytest

from castsearch import BadInput
from castsearch.settings import read_settings, unknown_names


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("TRUSTED_PROXIES", each) for each in ("nginx", "10.0.0.300", "10.0.0.0/33", "10.0.0.1:80", "* 10.0.0.1")),
        *(("ALLOWED_HOSTS", each) for each in ("https://example.org", "*.example.org", "*", "example.org/radio")),
        *(("PRIVATE_HOSTS", each) for each in ("http://nas.local", "10.0.0.0/8", "*.lan", "nas:http", "a;b")),
        *(("CORS_ORIGINS", each) for each in ("example.org", "https://example.org/app", "https://*.example.org")),
    ],
)
def test_a_value_that_could_never_match_is_refused(name, value):
    with pytest.raises(BadInput, match=f"CASTSEARCH_{name} cannot be .*: use "):
        read_settings({f"CASTSEARCH_{name}": value})


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("TRUSTED_PROXIES", "10.0.0.7/8, ::1", ("10.0.0.0/8", "::1/128")),
        ("TRUSTED_PROXIES", "*", ("*",)),
        ("ALLOWED_HOSTS", "NAS.example:8000 [fd00::1]:80 fd00::2", ("nas.example", "fd00::1", "fd00::2")),
        ("PRIVATE_HOSTS", "NAS.local 10.0.0.5:8080 fd00::1", ("nas.local", "10.0.0.5:8080", "fd00::1")),
        ("CORS_ORIGINS", "https://Example.org:443/ moz-extension://ab", ("https://example.org", "moz-extension://ab")),
        ("PROXY", "proxy.example:3128", "http://proxy.example:3128"),
    ],
)
def test_a_value_as_people_type_it_is_put_in_the_form_that_matches(name, value, expected):
    assert getattr(read_settings({f"CASTSEARCH_{name}": value}), name.lower()) == expected


@pytest.mark.parametrize(
    "value", ["socks5://me:hunter22@a:1", "http://me:hunter22/x@a:1", "http://me:hunter22@a/p.pac"]
)
def test_a_bad_proxy_is_refused_without_its_password(value):
    with pytest.raises(BadInput, match="CASTSEARCH_PROXY") as error:
        read_settings({"CASTSEARCH_PROXY": value})
    assert "hunter22" not in f"{error.value} {error.value.__cause__}"


def test_other_libraries_keep_private_hosts_and_the_users_exceptions_off_the_proxy():
    settings = read_settings({"CASTSEARCH_PROXY": "http://proxy:1", "CASTSEARCH_PRIVATE_HOSTS": "nas"})
    assert settings.proxy_variables({"NO_PROXY": ".corp"})["no_proxy"] == ".corp,localhost,127.0.0.1,::1,nas"
    assert read_settings({}).proxy_variables({}) == {}


def test_a_misspelt_setting_is_refused_and_any_other_unknown_one_is_named(castsearch, environment):
    with pytest.raises(BadInput, match=r"Did you mean CASTSEARCH_REQUIRE_TOKEN\?"):
        read_settings({"CASTSEARCH_REQUIRES_TOKEN": "true"})
    environment["CASTSEARCH_PORT"] = "9000"
    assert "CASTSEARCH_PORT is not a setting" in castsearch("token").stderr
    injected = ("KUBERNETES_SERVICE_HOST", "CASTSEARCH_PORT", "CASTSEARCH_DATABASE_PORT", "CASTSEARCH_SERVICE_HOST")
    assert unknown_names(dict.fromkeys(injected, "1")) == []


@pytest.mark.parametrize(
    ("first", "second", "models"),
    [
        ("", "", ("openai/whisper-base", "openai/whisper-small")),
        ("", "turbo", ("openai/whisper-base", "turbo")),
        ("", "None", ("openai/whisper-base", None)),
        ("openai/whisper-base", "", ("openai/whisper-base", None)),
        ("tiny", "small", ("tiny", "small")),
        ("none", "small", (None, None)),
    ],
)
def test_there_are_two_passes_unless_the_owner_names_just_one_model(first, second, models):
    settings = read_settings({"CASTSEARCH_SPEECH_MODEL": first, "CASTSEARCH_SECOND_PASS_MODEL": second})
    assert (settings.speech_model, settings.second_pass_model) == models
