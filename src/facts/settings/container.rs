//! All that one container is given: flags, variables and files.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::command::{Command, file_name};
use super::files::{self, File, FileCache};
use super::image::Image;
use super::setting::Setting;
use super::variables::{Imports, VariableQuery};
use super::{env, key};
use crate::facts::mount::Mount;
use crate::facts::names::{suggests_tls, within};
use crate::facts::pod::Pod;
use crate::facts::sources::Sources;
use crate::kube::{Field, Kind};

const CONFIG_EXTENSIONS: [&str; 6] = [".conf", ".yaml", ".yml", ".hcl", ".toml", ".ini"];
/// Words in the name of a variable that holds more of the command line.
const ARGUMENT_WORDS: [&str; 4] = ["ARGS", "FLAGS", "OPTS", "OPTIONS"];

/// What many containers may have in common, and is read once.
#[derive(Default)]
pub struct Shared<'a> {
    files: FileCache,
    imports: Imports<'a>,
}

/// The flags, variables and files of one container, before any product row is applied.
pub struct Settings<'a> {
    sources: Sources<'a>,
    pub(super) pod: &'a Pod<'a>,
    pub(super) image: Image<'a>,
    pub(super) container: Field<'a>,
    /// By `key::fold` of the name, each as often as it is given.
    pub(super) flags: HashMap<String, Vec<Setting<'a>>>,
    pub(super) env: env::Env<'a>,
    words: Vec<String>,
    programs: Vec<String>,
    pub(super) mounts: Vec<Mount<'a>>,
    pub(super) files: Vec<File<'a>>,
    are_incomplete: OnceCell<bool>,
    may_hide_tls: OnceCell<bool>,
}

impl<'a> Settings<'a> {
    pub fn of(sources: Sources<'a>, shared: &Shared<'a>, pod: &'a Pod<'a>, container: Field<'a>) -> Self {
        let mut env = env::Env::of(sources, &shared.imports, container);
        let command = Command::of(container, &mut env);
        let mounts = Mount::all(pod, container);
        let words: Vec<String> = command.words.iter().map(|word| word.text.clone()).collect();
        let mut flags: HashMap<String, Vec<Setting<'a>>> = HashMap::default();
        for flag in command.flags() {
            flags.entry(key::fold(&flag.name)).or_default().push(flag);
        }
        Self {
            sources,
            pod,
            image: Image::parse(container.get("image").str().unwrap_or_default()),
            container,
            flags,
            files: files::gather(sources, &shared.files, pod, container, &mounts, &words, &env),
            env,
            words,
            programs: command.programs,
            mounts,
            are_incomplete: OnceCell::new(),
            may_hide_tls: OnceCell::new(),
        }
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str).chain(self.env.variables.values())
    }

    /// Whether the container or its script starts this program.
    pub(super) fn starts(&self, program: &str) -> bool {
        self.programs.iter().any(|path| file_name(path) == program)
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.env.variables.named(name).is_some()
    }

    /// Whether an `envFrom` in the render brings it.
    pub fn imports_variable(&self, name: &str) -> bool {
        self.env.variables.is_imported(name)
    }

    pub fn imports_unseen_variables(&self) -> bool {
        self.env.incomplete
    }

    pub fn contains(&self, part: &str) -> bool {
        self.values().chain(self.files.iter().map(|file| &*file.text)).any(|text| text.contains(part))
    }

    /// Whether `word` stands on its own anywhere in the settings.
    pub fn mentions(&self, word: &str) -> bool {
        let mut texts = self.values().chain(self.files.iter().map(|file| &*file.text));
        texts.any(|text| has_word(text, word))
    }

    /// Whether a setting has the container call its own port over TLS.
    pub fn calls_itself_over_tls(&self, port: u16) -> bool {
        let urls = [format!("https://127.0.0.1:{port}"), format!("https://localhost:{port}")];
        self.values().any(|text| urls.iter().any(|url| has_word(text, url)))
    }

    /// Whether some settings come from outside the render: from an object, or from a config file
    /// that the command line or a variable names.
    pub fn are_incomplete(&self) -> bool {
        *self.are_incomplete.get_or_init(|| self.env.incomplete || self.names_an_unseen_file())
    }

    fn names_an_unseen_file(&self) -> bool {
        let flags = self.flags.iter().filter(|(name, _)| name.contains("conf")).flat_map(|(_, given)| given);
        let variables =
            self.env.variables.search(VariableQuery::ConfigPaths, |name, _| name.contains("conf"));
        let settings = flags.chain(variables.map(|(_, variable)| variable));
        if settings.filter_map(|setting| setting.value.as_deref()).any(|path| self.is_unseen_file(path)) {
            return true;
        }
        // A script names many files for other ends, so only the container's own arguments count.
        let mut arguments =
            self.container.get("command").strings().chain(self.container.get("args").strings());
        arguments.any(|argument| is_config_path(argument) && self.is_unseen_file(argument))
    }

    fn is_unseen_file(&self, path: &str) -> bool {
        if !path.contains(['/', '.']) || path.contains('{') || self.files.iter().any(|file| file.is_at(path))
        {
            return false;
        }
        // A script may copy a mounted file there.
        let is_copied = self.starts("cp") && self.words.iter().any(|word| word == path);
        self.files.is_empty() || !is_copied
    }

    /// Whether the server may get flags that we do not see: from a mounted script that starts it,
    /// or from a variable such as `$EXTRA_ARGS`.
    pub fn hide_flags(&self) -> bool {
        for program in &self.programs {
            if !is_config_path(program) && self.mounts.iter().any(|mount| mount.provides(program)) {
                return true;
            }
        }
        self.words.iter().filter(|word| word.starts_with('$')).any(|word| self.holds_unseen_arguments(word))
    }

    fn holds_unseen_arguments(&self, reference: &str) -> bool {
        let name = reference.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if !ARGUMENT_WORDS.iter().any(|word| name.contains(word)) {
            return false;
        }
        match self.env.variables.named(name) {
            Some(variable) => variable.value.is_none(),
            None => self.env.incomplete,
        }
    }

    /// Whether it mounts a ConfigMap or Secret that is not in the render and may hold settings.
    pub(super) fn mount_unseen_files(&self) -> bool {
        self.mounts.iter().any(|mount| may_hold_settings(mount) && mount.object(self.sources).is_none())
    }

    /// Whether TLS may be switched on in a way that no row knows, so that a missing setting does
    /// not prove plain text.
    pub fn may_hide_tls(&self) -> bool {
        *self.may_hide_tls.get_or_init(|| self.hints_at_tls())
    }

    fn hints_at_tls(&self) -> bool {
        if self.are_incomplete() || self.flags.keys().any(|name| suggests_tls(name)) {
            return true;
        }
        if self.env.variables.search(VariableQuery::Tls, |name, _| suggests_tls(name)).next().is_some() {
            return true;
        }
        for mount in self.container.get("volumeMounts").items() {
            let mut names = [mount.get("name"), mount.get("mountPath")].into_iter().filter_map(Field::str);
            if names.any(|name| suggests_tls(name) || name.contains("secret")) {
                return true;
            }
        }
        if self.files.iter().any(|file| has_word(&file.text, "tls")) {
            return true;
        }
        self.mounts.iter().any(|mount| mount.kind == Kind::Secret || mount.object(self.sources).is_none())
    }
}

fn is_config_path(argument: &str) -> bool {
    !argument.starts_with('-')
        && !argument.contains(char::is_whitespace)
        && CONFIG_EXTENSIONS.iter().any(|extension| argument.ends_with(extension))
}

/// Certificates and tokens are no settings, and a Secret seldom holds anything else.
fn may_hold_settings(mount: &Mount<'_>) -> bool {
    if suggests_tls(mount.path)
        || suggests_tls(mount.source_name())
        || within(mount.path, "/var/run").is_some()
    {
        return false;
    }
    mount.kind == Kind::ConfigMap || mount.path.contains("conf") || is_config_path(mount.path)
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    })
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
}
