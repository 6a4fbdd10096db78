//! A container's command line, with any shell script in it taken apart.

use super::Setting;
use super::env::{Env, Expanded};
use crate::kube::Field;

const SHELLS: [&str; 6] = ["shell", "sh", "bash", "ash", "dash", "zsh"];
/// Programs and words of the shell that start the program which follows them.
const LAUNCHERS: [&str; 14] = [
    "exec",
    "env",
    "eval",
    "nohup",
    "tini",
    "dumb-init",
    "python",
    "python3",
    "if",
    "then",
    "else",
    "do",
    "{",
    "(",
];
const SEPARATORS: [&str; 4] = ["&&", "||", "|", "&"];
const JAVA_OPTIONS: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTS"];

/// One word of a command line, and the field that it comes from.
pub struct Word<'a> {
    pub text: String,
    at: Field<'a>,
    from_secret: bool,
    /// It stands in a branch of a script, which may never run.
    conditional: bool,
}

/// The words of a container's `command` and `args`.
#[derive(Default)]
pub struct Command<'a> {
    pub words: Vec<Word<'a>>,
    /// The words that stand where a program's name does.
    pub programs: Vec<String>,
    /// The next word is an argument of the last program.
    in_arguments: bool,
}

impl<'a> Command<'a> {
    /// Variables that a script sets are added to `env`.
    pub fn of(container: Field<'a>, env: &mut Env<'a>) -> Self {
        let mut command = Self::default();
        for options in JAVA_OPTIONS.iter().filter_map(|name| env.variables.named(name)) {
            for text in options.value.iter().flat_map(|value| value.split_whitespace()) {
                let word = Expanded { text: text.to_owned(), from_secret: options.from_secret };
                command.push(word, options.at, false);
            }
        }
        let mut in_shell = false;
        for at in container.get("command").items().chain(container.get("args").items()) {
            let argument = env.expand(&at.text().unwrap_or_default(), false);
            if in_shell && argument.text.contains(char::is_whitespace) {
                command.push_script(&argument, at, env);
            } else {
                in_shell |= SHELLS.contains(&file_name(&argument.text));
                command.note_program(&argument.text);
                command.push(argument, at, false);
            }
        }
        command
    }

    fn push(&mut self, Expanded { text, from_secret }: Expanded, at: Field<'a>, conditional: bool) {
        self.words.push(Word { text, at, from_secret, conditional });
    }

    /// In `exec etcd --data-dir /var/lib/redis`, the programs are `exec` and `etcd`.
    fn note_program(&mut self, word: &str) {
        if SEPARATORS.contains(&word) {
            self.in_arguments = false;
            return;
        }
        if self.in_arguments || word.is_empty() {
            return;
        }
        if word.starts_with('-') {
            // Any other flag is for the image's entrypoint, and so is what follows it.
            self.in_arguments = word != "--" && !self.programs.last().is_some_and(|last| is_launcher(last));
            return;
        }
        if word.contains('=') {
            return;
        }
        self.in_arguments = !is_launcher(word) && !file_name(word).contains("entrypoint");
        self.programs.push(word.to_owned());
    }

    fn push_script(&mut self, script: &Expanded, at: Field<'a>, env: &mut Env<'a>) {
        let mut open_branches = 0_usize;
        for line in script.text.replace("\\\n", " ").lines() {
            let words =
                shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
            let mut after_test = false;
            self.in_arguments = false;
            for written in &words {
                let word = written.trim_end_matches(';');
                match word {
                    "if" | "case" => open_branches += 1,
                    "fi" | "esac" => open_branches = open_branches.saturating_sub(1),
                    "]" | "]]" | "||" => after_test = true,
                    _ => {}
                }
                let conditional = open_branches > 0 || after_test;
                let mut expanded = env.expand(word, true);
                expanded.from_secret |= script.from_secret;
                if let Some((name, value)) = assignment(&expanded.text) {
                    let value = if conditional { None } else { Some(value.to_owned()) };
                    let setting = Setting::new(name, value, at);
                    env.variables.set(Setting { from_secret: expanded.from_secret, ..setting });
                }
                self.note_program(&expanded.text);
                if written.ends_with(';') {
                    self.in_arguments = false;
                }
                self.push(expanded, at, conditional);
            }
            // A flag at the end of a line does not take its value from the next.
            self.push(Expanded { text: "--".to_owned(), from_secret: false }, at, false);
        }
    }

    /// In order, so that later ones win.
    pub fn flags(&self) -> Vec<Setting<'a>> {
        let mut flags = Vec::new();
        for (index, word) in self.words.iter().enumerate() {
            flags.extend(flag(word, self.words.get(index + 1)));
        }
        flags
    }
}

/// `--name=value`, `--name value`, `--name`, Java's `-Dname=value` or PostgreSQL's `-c name=value`.
fn flag<'a>(word: &Word<'a>, next: Option<&Word<'a>>) -> Option<Setting<'a>> {
    let bare = word.text.strip_prefix('-')?;
    let next = next.filter(|next| !next.text.starts_with('-'));
    let (text, holder) = match (bare.strip_prefix('D'), next) {
        (Some(property), _) if property.contains('=') => (property, word),
        (_, Some(next)) if bare == "c" && next.text.contains('=') => (next.text.as_str(), next),
        _ => (word.text.as_str(), word),
    };
    let (name, value, source, detached) = match (text.split_once('='), next) {
        (Some((name, value)), _) => (name, value, holder, false),
        (None, Some(next)) => (text, next.text.as_str(), next, true),
        (None, None) => (text, "true", word, false),
    };
    let value = if word.conditional { None } else { Some(value.trim_matches(['"', '\'']).to_owned()) };
    Some(Setting { detached, from_secret: source.from_secret, ..Setting::new(name, value, word.at) })
}

fn is_launcher(program: &str) -> bool {
    let name = file_name(program);
    SHELLS.contains(&name) || LAUNCHERS.contains(&name)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// `NAME=value`, as a script sets a variable.
fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    if name.is_empty() || !is_name {
        return None;
    }
    Some((name, value))
}
