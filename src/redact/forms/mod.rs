//! The forms that credentials take in free text: tokens, URLs, connection strings, headers, command
//! lines, XML and SQL.
//!
//! One pass finds the clues of all forms. A form is read only where one of its clues is, and its
//! pattern is compiled the first time that happens.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::{Captures, Regex};

use self::Form::*;
use super::names::{self, Named, Names};
use super::ordinary;

/// How to get from a clue to the secret. In a pattern, the group that matches is the secret.
/// `QUOTED` stands for a string in quotes, and `WORD` for that or a shell's bare word.
#[derive(Clone, Copy)]
enum Form {
    /// The clue, in this very case, starts a token. At least so many characters follow.
    Token(usize),
    PrivateKey,
    /// The clue is the `@` after `user:password`.
    UserPart,
    /// The pattern follows the clue.
    After(&'static str),
    /// The same, in a place that also has harmless values, such as `?code=200`.
    MaybeAfter(&'static str),
    /// The clue is a program, and the pattern follows one of these flags of it.
    Flag(&'static [&'static str], &'static str),
    /// The pattern is anywhere in the clue's line.
    Line(&'static str),
    /// The clue is in a secret's name. One of these texts is before the name, and the pattern follows it.
    Name(&'static [&'static str], &'static str),
}

#[rustfmt::skip]
const FORMS: &[(&[&str], Form)] = &[
    (&["-----BEGIN "], PrivateKey),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xoxe-", "xoxe.", "xapp-", "sk_live_", "sk_test_", "rk_live_", "rk_test_"], Token(12)),
    (&["AKIA", "ASIA", "glpat-", "glrt-", "gldt-", "glptt-", "glcbt-", "glsoat-", "GR1348941", "whsec_", "tskey-"], Token(16)),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glsa_", "pypi-AgE", "dckr_pat_", "sk-ant-", "sk-proj-", "sk-svcacct-",
       "ya29.", "GOCSPX-", "hvs.", "hvb.", "shpat_", "shpss_", "shpca_", "shppa_", "sq0atp-", "sq0csp-", "AGE-SECRET-KEY-"], Token(20)),
    (&["eyJ", "AIza", "npm_", "hf_", "dop_v1_", "doo_v1_", "dor_v1_", "glc_", "dp.pt.", "dp.st.", "lin_api_", "pscale_pw_", "pscale_tkn_"], Token(30)),
    (&["SG.", "AKCp", "glagent-", "gloas-", "dt0c01.", "PMAK-", "HRKU-", "pul-", "rubygems_", "sntryu_", "xkeysib-", "sha256~"], Token(40)),
    (&["dapi"], Line(r"\b(dapi[0-9a-f]{32})\b")),
    (&[".atlasv1."], Line(r"(\w{14}\.atlasv1\.[\w=-]{40,})")),
    (&["7Q~", "8Q~"], Line(r"([\w~.-]{3}\dQ~[\w~.-]{31,})")),

    // URLs
    (&["@"], UserPart),
    (&["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "discord.com/api/webhooks/",
       "discordapp.com/api/webhooks/", "webhook.office.com/webhookb2/", "api.telegram.org/bot"], After(r"([\w/@:-]{16,})")),
    (&["sig=", "signature="], MaybeAfter(r"([\w%+/=~-]{8,})")),
    (&["?code=", "&code=", "&amp;code=", "?key=", "&key=", "&amp;key=", "-key="], MaybeAfter(r#"([\w%+/=~-]{16,})(?:[&#\s"'<\\]|$)"#)),

    // Connection strings, where a value may have spaces and commas
    (&[";password=", "; password=", ";pwd=", "; pwd="], After(r#"(?:\{((?:[^}\n]|\}\})+)\}(?:[;"'\s]|$)|([^;\s"'{][^;\r\n"']*))"#)),
    (&["password=", "pwd="], After(r#"(?:\{([^}\n]{1,99})\}|([^;\s"'{][^;\n"']{0,99}));[a-z][a-z ]*="#)),
    (&["jdbc:oracle:"], After(r#"\w+:\w+/(?:QUOTED|([^\s@]+))@"#)),
    (&["sqlplus ", "sqlldr ", "expdp ", "impdp ", "rman target "], After(r#"(?:-\w+ +)*["']?(?:userid=)?\w+/(?:QUOTED|([^\s@"']+))"#)),

    // Headers
    (&["authorization"], After(r#"["']?\]?[ \t]*[:=,]?[ \t]*["']?(?:basic|bearer|token|bot|api-?key|key|ssws|splunk|geniekey|negotiate|ntlm|oauth) +([\w+/=.~:-]{6,})(?:["'\\\r\n,;]| +[^a-z]| +http|$)"#)),
    (&["authorization:", "auth:"], MaybeAfter(r#" *(?:[\w-]+ +)?([\w+/=.~:-]{16,})"#)),
    (&["bearer "], MaybeAfter(r"([\w+/=.~-]{16,})")),
    (&["cookie:"], MaybeAfter(r#" *[\w.-]+=([^\s;"']{12,})"#)),

    // Command lines and configuration files
    (&["curl"], Flag(&["-u", "--user", "-U", "--proxy-user"], r#"[ =]*(?:"[^":]*:([^"]+)"|'[^':]*:([^']+)'|[^\s:"'-][^\s:]*:WORD)"#)),
    (&["curl"], Flag(&["-u", "--user"], r#" +["']?([\w-]{16,}):["']?(?:\s|$)"#)),
    (&["mysql", "mysqladmin", "mysqldump", "mysqlimport", "mysqlsh", "mariadb", "mariadb-dump", "7z", "7za"], Flag(&["-p"], "WORD")),
    (&["docker login", "podman login", "registry login", "az login", "acr login", "oc login", "cf login", "mongo", "mongosh",
       "mongodump", "mongorestore", "mongoimport", "mongoexport", "cqlsh", "useradd", "usermod"], Flag(&["-p"], "[ =]+WORD")),
    (&["sshpass"], After(" +-p *WORD")),
    (&["sqlcmd", "bcp", "osql", "ipmitool", "mosquitto_pub", "mosquitto_sub", "unzip"], Flag(&["-P"], " *WORD")),
    (&["redis-cli", "valkey-cli"], Flag(&["-a"], " +WORD")),
    (&["ldapsearch", "ldapadd", "ldapmodify", "ldappasswd"], Flag(&["-w"], " +WORD")),
    (&["keytool", "jarsigner"], Flag(&["-storepass", "-keypass", "-srcstorepass", "-deststorepass"], " +WORD")),
    (&["openssl"], Flag(&["-pass", "-passin", "-passout"], r#" +["']?pass:WORD"#)),
    (&["cmdkey", "schtasks"], Flag(&["/pass", "/RP", "/rp"], "[: ]WORD")),
    (&["net user ", "net.exe user "], After(r#" *(?:"[^"\n]*"|[^\s/]\S*) +(?:/\S+ +)*(?:QUOTED|([^\s/*>|&]\S*))"#)),
    (&["htpasswd "], After(r#" *(?:-\w+ +)*-\w*b\w* +(?:-\w+ +)*\S+ +(?:\S+ +)?WORD"#)),
    (&["rabbitmqctl add_user ", "rabbitmqctl change_password "], After(r" *\S+ +WORD")),
    (&["vault login ", "vault operator unseal ", "requirepass ", "masterauth ", "auth_pass "], After(" *WORD")),
    (&["chpasswd"], Line(r#"(?:echo|printf) +(?:-\w+ +)?(?:"[^":]*:([^"]+)"|'[^':]*:([^']+)'|[^\s:]+:WORD) *\|[^|]*chpasswd"#)),
    (&["chpasswd"], After(r#" *<<(?:< *|.*\n\s*)["']?[\w.$-]+:([^\s"']+)"#)),
    (&["chpasswd:"], After(r"\s+(?:expire: *\w+\s+)?list: *(?:\|-?)?\s+((?:- )?[\w.-]+:\S+(?:\s+(?:- )?[\w.-]+:\S+)*)")),
    (&["--stdin", "--password-stdin", "--with-token", "sudo -S"], Line(r"echo +(?:-\w+ +)?WORD *\|[^|]*(?:passwd|-stdin|-with-token|sudo -S )")),
    (&["ConvertTo-SecureString"], Line(r"ConvertTo-SecureString +(?:-(?:AsPlainText|Force|String) +)*WORD|QUOTED *\| *ConvertTo-SecureString")),
    (&["machine "], After(r"\S+\s+login +\S+\s+password +(\S+)")),

    // SQL. `PASSWORD 'x'` is a name and its value.
    (&["password("], After(r"QUOTED\)")),
    (&["identified by ", "identified with "], After(r"(?:\w+ +(?:by|as) +)? *(?:password +)?(?:QUOTED|([\w#$]+) *(?:;|default |account |quota ))")),

    // name=x, "name": "x", name => 'x', name = N'x'
    (&names::HINTS, Name(&[""], r#"["']?\]?[ \t]*(?:=>|:=|=|:)[ \t]*[N@]?QUOTED"#)),
    (&names::HINTS, Name(&[""], r#"(?:["']?\]?(?:=|[ \t]+=[ \t]*)|["'][ \t]*:[ \t]*)([^\s"'{\[|<>=(#;&,][^\s"';]*?)(?:(?:,|&|&amp;)[\w.-]+=|&&|</|[,&}]*(?:[\s"';]|$))"#)),
    (&names::HINTS, Name(&["\n", "\n-"], r#"[ \t]*: +([^\s"'{\[|<>=(#].*?)[ \t\r]*(?: #|\n|$)"#)),
    // -H "X-Api-Key: x", --name x, /name:x, ENV NAME x
    (&names::HINTS, Name(&["-H \"", "-H '", "--header \"", "--header '", "--header=\"", "--header='"], r#": *([^"'\n]+)"#)),
    (&names::HINTS, Name(&[" --", " -", "\n--", "\nENV", "setx", "configure set", "config set"], r"[ \t]+(?:\\\r?\n\s*)?WORD")),
    (&names::HINTS, Name(&[" /"], ":WORD")),
    // PASSWORD 'x', define('NAME', 'x')
    (&names::HINTS, Name(&[""], r" +[EN]?'((?:[^'\n]|'')+)'")),
    (&names::HINTS, Name(&["define('", "define(\"", "Variable('", "Variable(\"", "Property(\""], r#"["'], *QUOTED"#)),
    // <name>x</name>, <Name><Value>x</Value>, <add key="name" value="x"/>, <name>name</name><value>x</value>
    (&names::HINTS, Name(&["<", ":"], r"(?: [^<>]*)?>\s*(?:<value>\s*)?(?:<!\[CDATA\[(.+?)\]\]>|([^<\s][^<]*?))\s*</")),
    (&names::HINTS, Name(&["=\"", "='"], r#"["'](?:\s+value=QUOTED|>([^<\s][^<\n]*)</)"#)),
    (&names::HINTS, Name(&["<name>", "<key>", "<Name>", "<Key>"], r"</\w+>\s*<(?:value|string)>([^<]+)</")),
];

const QUOTED: &str = r#"(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\n]|'')*)')"#;
const WORD: &str = r#"(?:QUOTED|([^\s"';|&<>-][^\s"';|]*))"#;

/// How far from a clue the start of a URL is looked for, which keeps a long line linear.
const REACH: usize = 1024;

/// Each clue once, with the rows of [`FORMS`] that have it.
struct Clues {
    automaton: AhoCorasick,
    rows: Vec<(&'static str, Vec<usize>)>,
}

static CLUES: LazyLock<Clues> = LazyLock::new(|| {
    let mut rows = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (row, (clues, _)) in FORMS.iter().enumerate() {
        for clue in *clues {
            rows.entry(*clue).or_default().push(row);
        }
    }
    // The start of a clue is enough to stop at, and keeps the automaton small.
    let starts = rows.keys().map(|clue| &clue[..clue.len().min(6)]);
    let automaton = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(starts);
    Clues {
        automaton: automaton.expect("the clues are few"),
        rows: rows.into_iter().collect(),
    }
});

pub struct Credential {
    pub place: Range<usize>,
    /// Its own characters give it away, so that escapes around it make no difference.
    pub is_token: bool,
}

/// False only if the text has no credential, escaped or not.
pub fn may_be_in(text: &str) -> bool {
    CLUES.automaton.is_match(text)
}

/// In no order. They may overlap.
pub fn find(text: &str, names: &Names) -> Vec<Credential> {
    let mut search = Search {
        text,
        names,
        found: Vec::new(),
        read_to: Vec::new(),
        name_end: 0,
    };
    for hit in CLUES.automaton.find_overlapping_iter(text) {
        let (clue, rows) = &CLUES.rows[hit.pattern().as_usize()];
        let place = hit.start()..hit.start() + clue.len();
        match text.get(place.clone()) {
            Some(written) if written.eq_ignore_ascii_case(clue) => {}
            _ => continue,
        }
        match FORMS[rows[0]].1 {
            Name(..) => search.name_around(place.start),
            _ => (rows.iter()).for_each(|&row| search.read(row, clue, place.clone())),
        }
    }
    // The user's own names have no clue.
    if names.lists_secrets() {
        search.name_end = 0;
        search.read_to.clear();
        (0..text.len()).for_each(|at| search.name_around(at));
    }
    search.found
}

struct Search<'t> {
    text: &'t str,
    names: &'t Names,
    found: Vec<Credential>,
    /// By row, how far it has read. No form reads a part of the text twice.
    read_to: Vec<usize>,
    name_end: usize,
}

impl Search<'_> {
    fn read(&mut self, row: usize, clue: &str, place: Range<usize>) {
        let (text, form) = (self.text, FORMS[row].1);
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let is_in_word = clue.starts_with(char::is_alphanumeric)
            && before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !before.ends_with("\\n");
        if self.read_to.get(row).is_some_and(|&end| place.start < end) {
            return;
        }
        let mut add = |place, is_token| self.found.push(Credential { place, is_token });
        let end = match form {
            Token(fewest) if !is_in_word && text[place.clone()] == *clue => {
                let (length, is_token) = token(clue, after, fewest);
                if is_token {
                    add(place.start..place.end + length, true);
                }
                place.end + length
            }
            PrivateKey => {
                let Some(length) = private_key(after) else {
                    return;
                };
                add(place.start..place.end + length, true);
                place.end + length
            }
            UserPart => {
                return user_part(text, place.start)
                    .into_iter()
                    .for_each(|part| add(part, false));
            }
            After(_) | MaybeAfter(_) if !is_in_word => {
                let Some(secret) = secret_at(row, text, place.end) else {
                    return;
                };
                if matches!(form, After(_)) || ordinary::may_be_secret(&text[secret.clone()]) {
                    add(secret.clone(), false);
                }
                secret.end
            }
            Flag(flags, _)
                if !is_in_word && (after.starts_with(' ') || after.starts_with(".exe")) =>
            {
                let end = place.end + command_length(after);
                let words = memchr::memchr2_iter(b' ', b'\t', &text.as_bytes()[place.end..end]);
                for word in words.map(|gap| place.end + gap + 1) {
                    let flags = flags
                        .iter()
                        .filter(|flag| text[word..end].starts_with(**flag));
                    let secrets =
                        flags.filter_map(|flag| secret_at(row, &text[..end], word + flag.len()));
                    secrets.for_each(|secret| add(secret, false));
                }
                end
            }
            Line(_) => {
                let start = before.rfind('\n').map_or(0, |at| at + 1);
                let end = after.find('\n').map_or(text.len(), |at| place.end + at);
                let matches = pattern(row).captures_iter(&text[start..end]);
                let secrets = matches.filter_map(|groups| secret_in(&groups, text, start));
                secrets.for_each(|secret| add(secret, false));
                end
            }
            _ => return,
        };
        self.has_read(row, end);
    }

    fn has_read(&mut self, row: usize, end: usize) {
        self.read_to.resize(FORMS.len(), 0);
        self.read_to[row] = end;
    }

    fn name_around(&mut self, at: usize) {
        let (text, names) = (self.text, self.names);
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let (before, after) = text.as_bytes().split_at(at);
        if at < self.name_end || !is_part(&after[0]) {
            return;
        }
        let start = at - before.iter().rev().take_while(|byte| is_part(byte)).count();
        let end = at + after.iter().take_while(|byte| is_part(byte)).count();
        self.name_end = end;
        let name = text[start..end].trim_start_matches('-');
        let lead = &text[..end - name.len()];
        if !text[end..].starts_with([' ', '\t', '=', ':', '"', '\'', '(', '<', '>'])
            || !names.may_name_a_secret(name)
        {
            return;
        }
        for (row, (_, form)) in FORMS.iter().enumerate() {
            let Name(leads, _) = form else { continue };
            if self.read_to.get(row).is_some_and(|&read| end < read)
                || !leads.iter().any(|wanted| ends_with(lead, wanted))
            {
                continue;
            }
            let Some(place) = secret_at(row, text, end) else {
                continue;
            };
            let value = &text[place.clone()];
            let is_assigned = text[end..place.start].contains(['=', ':', '>']);
            let is_secret = match names.classify_member(name, Some(value)) {
                Named::Secret if !is_assigned => names::is_followed_by_secret(name, value),
                named => matches!(named, Named::Secret | Named::Listed),
            };
            if is_secret {
                self.has_read(row, place.end);
                self.found.push(Credential {
                    place,
                    is_token: false,
                });
            }
        }
    }
}

/// Spaces after `wanted` don't count, and a `\n` in it is the start of a line with its indentation.
fn ends_with(text: &str, wanted: &str) -> bool {
    let (is_first, wanted) = (wanted.starts_with('\n'), wanted.trim_start_matches('\n'));
    let text = if wanted.starts_with(' ') {
        text
    } else {
        text.trim_end_matches([' ', '\t'])
    };
    text.strip_suffix(wanted).is_some_and(|before| {
        let before = before.trim_end_matches([' ', '\t']);
        !is_first || before.is_empty() || before.ends_with('\n')
    })
}

fn pattern(row: usize) -> &'static Regex {
    static COMPILED: [OnceLock<Regex>; FORMS.len()] = [const { OnceLock::new() }; FORMS.len()];
    COMPILED[row].get_or_init(|| {
        let (anchor, source) = match FORMS[row].1 {
            After(source) | MaybeAfter(source) | Flag(_, source) | Name(_, source) => ("^", source),
            Line(source) => ("", source),
            Token(_) | PrivateKey | UserPart => ("", ""),
        };
        let source = source.replace("WORD", WORD).replace("QUOTED", QUOTED);
        Regex::new(&format!("(?i){anchor}(?:{source})")).expect("a test compiles every pattern")
    })
}

fn secret_at(row: usize, text: &str, start: usize) -> Option<Range<usize>> {
    secret_in(&pattern(row).captures(&text[start..])?, text, start)
}

/// The place in `text` of the group that matched, from `offset` on, unless it only refers to a secret.
fn secret_in(groups: &Captures, text: &str, offset: usize) -> Option<Range<usize>> {
    let group = groups.iter().skip(1).flatten().next()?;
    let place = offset + group.start()..offset + group.end();
    is_literal(text, &place).then_some(place)
}

/// Not `$name`, `%NAME%`, `<your token>`, `****`, the ports in `-p80:80`, the `N` of `N'x'`, or a label of ours.
fn is_literal(text: &str, place: &Range<usize>) -> bool {
    let value = &text[place.clone()];
    let is_name = |name: &str| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
    };
    let first_word = value
        .split(' ')
        .next()
        .unwrap_or(value)
        .trim_end_matches(')');
    let is_variable = first_word.strip_prefix('$').is_some_and(|name| {
        !text[..place.start].ends_with('\'')
            && (is_name(name) || name.len() == 1 || name.starts_with("env:"))
    });
    let is_between = |open, close| {
        value
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
    };
    let is_ports = value
        .split_once(':')
        .is_some_and(|(a, b)| a.parse::<u16>().and(b.parse::<u16>()).is_ok());
    !(is_variable
        || is_ports
        || names::is_stand_in(value)
        || is_between('%', '%').is_some_and(is_name)
        || is_between('<', '>').is_some()
        || value == "%s"
        || matches!(value, "N" | "@") && text[place.end..].starts_with(['\'', '"'])
        || value.bytes().all(|byte| matches!(byte, b'*' | b'\\'))
        || ["`", "<%", "#{", "\\$", "$${", "(sensitive", "(value"]
            .iter()
            .any(|start| value.starts_with(start)))
}

/// Up to the pipe, `;`, `&&` or line break that ends a command.
fn command_length(text: &str) -> usize {
    let (bytes, mut quote) = (text.as_bytes(), None);
    let end = (0..bytes.len()).find(|&at| {
        match bytes[at] {
            b'\n' => {
                return !text[..at]
                    .trim_end_matches('\r')
                    .ends_with(['\\', '`', '^']);
            }
            byte if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            byte @ (b'"' | b'\'') => quote = Some(byte),
            byte => return matches!(byte, b'|' | b';') || bytes[at..].starts_with(b"&&"),
        }
        false
    });
    end.unwrap_or(text.len())
}

/// The secrets before an `@`: in `scheme://user:password@`, `scheme://token@` and `user:password@tcp(`.
fn user_part(text: &str, at: usize) -> Vec<Range<usize>> {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'"' | b'\'');
    let rest = &text[at + 1..];
    let host_end = rest
        .bytes()
        .position(|byte| is_gap(byte) || matches!(byte, b'/' | b'?' | b',' | b';' | b'@'));
    let (host, rest) = rest.split_at(host_end.unwrap_or(rest.len()));
    // A password may have an `@` of its own.
    if rest.starts_with('@') {
        return Vec::new();
    }
    let word = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
    let word = &word[word.bytes().rposition(is_gap).map_or(0, |gap| gap + 1)..];
    let in_url = word.rsplit_once("://").map(|(_, part)| part);
    let part = in_url.unwrap_or(word);
    let (user, password) = part.split_once(':').unwrap_or((part, ""));
    let is_user_part = match in_url {
        // Not `://host/@scope`, `://host:80/a@b` or `://user:x@host/a@b`.
        Some(_) => {
            let before_path = password
                .split_once(['/', '?', ';', ','])
                .map(|(start, _)| start);
            !user.contains(['/', '?', ';', '['])
                && !before_path.is_some_and(|port| {
                    port.parse::<u16>().is_ok() || port.contains('@') && password.contains('/')
                })
        }
        None if ["tcp(", "tcp4(", "tcp6(", "unix(", "cloudsql(", "("]
            .iter()
            .any(|net| host.starts_with(net)) =>
        {
            true
        }
        // Not `user:ann@example.com` or `image:tag@sha256:...`.
        None => {
            (host.contains(':') || rest.starts_with('/'))
                && !host.starts_with("sha")
                && !part.contains('/')
                && !password.contains(':')
                && ordinary::may_be_secret(password)
        }
    };
    let start = at - part.len();
    let is_token = in_url.is_some()
        && user.len() >= 16
        && !user.contains(['@', '%', '$'])
        && ordinary::may_be_secret(user);
    let places = [
        is_token.then(|| start..start + user.len()),
        (password != "x-oauth-basic").then(|| at - password.len()..at),
    ];
    (places.into_iter().flatten())
        .filter(|place| is_user_part && is_literal(text, place))
        .collect()
}

/// The length of the characters after a token's prefix, and whether they make a token.
fn token(prefix: &str, rest: &str, fewest: usize) -> (usize, bool) {
    let is_part = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            || b"-_.".contains(byte)
            || prefix == "glc_" && b"+/=".contains(byte)
    };
    let body = rest[..rest.bytes().take_while(is_part).count()].trim_end_matches('.');
    let is_capital_or_digit = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase();
    let fits = match prefix {
        "eyJ" => body.matches('.').count() >= 2,
        "AKIA" | "ASIA" => body.len() == fewest && body.chars().all(is_capital_or_digit),
        "hf_" | "pul-" => body.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        // Not `npm_config_registry`.
        _ => !body.contains('_') || body.contains(is_capital_or_digit),
    };
    (body.len(), fits && body.len() >= fewest)
}

/// The length of what follows `-----BEGIN `, if it is a private key. One with no end takes all that may be its body.
fn private_key(rest: &str) -> Option<usize> {
    let title = |text: &str| {
        text.bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b' ')
            .count()
    };
    let dashes = |text: &str| {
        text.bytes()
            .take(5)
            .take_while(|&byte| byte == b'-')
            .count()
    };
    let mut at = title(rest);
    if !rest[..at].contains("PRIVATE KEY") {
        return None;
    }
    at += dashes(&rest[at..]);
    let body = &rest[at..];
    let length = match body.find("-----") {
        Some(end) if body[end + 5..].starts_with("END ") => {
            let end = end + 5 + title(&body[end + 5..]);
            end + dashes(&body[end..])
        }
        _ => {
            let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\\ \r\n".contains(byte);
            body[..body.bytes().take_while(is_part).count()]
                .trim_end_matches(['\\', ' ', '\r', '\n'])
                .len()
        }
    };
    (length > 0).then_some(at + length)
}

#[cfg(test)]
mod tests;
