"""The man page and the completions say what --help says."""

import re
import shutil

import pytest

COMMANDS = ["run", "status", "explain", "doctor", "devices", "export"]


@pytest.fixture
def options(cure):
    return lambda command: set(
        re.findall(r"^  (?:-., )?(--[a-z-]+)", cure(command, "-h").stdout, re.M)
    )


@pytest.fixture
def bash(run, prefix):
    """Returns what bash offers for the last of the words."""

    def offers(*words):
        script = """
            . "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cure; echo "${COMPREPLY[@]}"
        """
        completion = prefix / "share/bash-completion/completions/cure"
        return set(run("bash", "-c", script, completion, prefix / "bin/cure", *words).split())

    return offers


@pytest.fixture
def zsh(run, need, prefix):
    """Returns what the completion hands to zsh for a command's next word."""

    def specification(command):
        script = """
            _arguments() { print -l -- "$@" $subcommands }
            words=(cure "$@" ''); CURRENT=$#words; complete() { . $1 }; complete $ZSH_ARGZERO
        """.replace("$ZSH_ARGZERO", str(prefix / "share/zsh/site-functions/_cure"))
        return run(need(shutil.which("zsh"), "zsh"), "-fc", script, "zsh", *command.split())

    return specification


def test_the_commands(cure, bash, zsh):
    listed = re.search(r"Commands:\n(.*?)\n\n", cure("--help").stdout, re.S)[1]
    assert re.findall(r"^  (\w+)", listed, re.M) == COMMANDS
    assert bash("") == {*COMMANDS, "--help", "--version"}
    assert re.findall(r"^([a-z]+):", zsh(""), re.M) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_the_man_page_has_each_option(options, prefix, command):
    page = (prefix / "share/man/man1/cure.1").read_text().replace("\\-", "-")
    section = re.search(rf"^\.SS {command}\n(.*?)^\.S[SH]", page, re.S | re.M)[1]
    assert {"--help", *re.findall(r"\.TP\n.*?(--[a-z-]+)", section)} == options(command)


def test_the_man_page_is_well_formed(run, need, prefix):
    need(shutil.which("groff"), "groff")
    assert run("sh", "-c", 'groff -man -ww -z "$0" 2>&1', prefix / "share/man/man1/cure.1") == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_the_shells_offer_each_option(options, bash, zsh, command):
    assert bash(command, "--") == options(command)
    assert set(re.findall(r"(--[a-z-]+)=?\[", zsh(command))) == options(command)


def test_the_shells_offer_each_library(cure, bash, zsh):
    libraries = set(cure("explain", "--library", "?", "1").stderr.split("there are:")[1].split())
    assert bash("explain", "--library", "") == libraries
    assert set(re.search(r":library:\((.*)\)", zsh("explain"))[1].split()) == libraries


def test_the_shells_offer_each_language(cure, bash, zsh):
    languages = set(re.search(r"--lang=\w+ +(.*)", cure("export", "-h").stdout)[1].split(", "))
    assert bash("export", "--lang", "=") == languages
    assert set(re.search(r":language:\((.*)\)", zsh("export"))[1].split()) == languages


def test_bash_offers_programs_to_run(bash):
    assert "cmake" in bash("run", "--trace", "--", "cmak")
