//! Makes new shaders of valid ones: changed a little, or spread over two files.

use std::error::Error;
use std::path::{Path, PathBuf};

use spirant::Stage;
use spirant::spirv::TargetEnv;
use walkdir::WalkDir;

use crate::case::Case;
use crate::mutate::mutate;
use crate::random::Random;
use crate::{grammar, program, shrink};

/// The project's own shaders, from this crate's folder.
const OWN_FOLDERS: [&str; 2] = ["../glsl/tests/shaders", "../../examples"];

struct File {
    stage: Stage,
    text: String,
}

/// The shaders to start from, beside those of the other generators.
pub struct Originals {
    own: Vec<File>,
    given: Vec<File>,
}

impl Originals {
    /// Reads the project's shaders, and the given files and folders.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Box<dyn Error>> {
        let own = OWN_FOLDERS.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        Ok(Self { own: read_shaders(&own)?, given: read_shaders(paths)? })
    }

    pub fn mutant(&self, seed: u64) -> Case {
        let mut random = Random::new(seed);
        let mut case = self.original(&mut random);
        // The runner drops a changed line that is refused, so several changes leave more that is
        // new.
        for _ in 0..=random.below(6) {
            case.files[0] = mutate(&case.files[0], &mut random);
        }
        case
    }

    pub fn pair(&self, seed: u64) -> Case {
        // The seed is turned, so that it does not choose the original of the mutant with the same
        // seed.
        let mut random = Random::new(!seed);
        let mut case = self.original(&mut random);
        case.files = spread(&case.files[0], &mut random).into();
        let changed = &mut case.files[random.below(2)];
        for _ in 0..random.below(4) {
            *changed = mutate(changed, &mut random);
        }
        case
    }

    fn original(&self, random: &mut Random) -> Case {
        let seed = random.below(u32::MAX as usize) as u64;
        let file = match random.below(if self.given.is_empty() { 8 } else { 24 }) {
            0..=3 => return grammar::generate(seed),
            4 => return grammar::calls::generate(seed),
            5 => &File { stage: Stage::Compute, text: shrink::plain(&program::generate(seed)) },
            6 | 7 => &self.own[random.below(self.own.len())],
            _ => &self.given[random.below(self.given.len())],
        };
        let mut case = Case::new(file.stage, random);

        // A first line such as `// vulkan1.3` names the target.
        let named =
            file.text.lines().next().and_then(|line| TargetEnv::parse(line.strip_prefix("// ")?));
        if let Some(target) = named
            && !random.one_in(8)
        {
            case.target = target;
        }
        case.places_automatically = true;
        case.files = vec![file.text.clone()];
        case
    }
}

fn read_shaders(paths: &[PathBuf]) -> Result<Vec<File>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry = entry?;
        let stage = Stage::from_file_name(&entry.file_name().to_string_lossy());
        if let Some(stage) = stage.filter(|_| entry.file_type().is_file()) {
            files.push(File {
                stage,
                text: String::from_utf8_lossy(&std::fs::read(entry.path())?).into_owned(),
            });
        }
    }
    Ok(files)
}

/// Two files that hold all the declarations. Each function has its body in one, and a prototype in
/// the other.
fn spread(text: &str, random: &mut Random) -> [String; 2] {
    let mut files = [String::new(), String::new()];
    let mut depth = 0_usize;
    // The file that takes the body, while inside a function.
    let mut owner = None;
    for letter in text.chars() {
        if letter == '{' && depth == 0 && files[0].trim_end().ends_with(')') {
            let chosen = random.below(2);
            files[1 - chosen].push(';');
            owner = Some(chosen);
        }
        for (index, file) in files.iter_mut().enumerate() {
            if owner.is_none_or(|owner| owner == index) {
                file.push(letter);
            }
        }

        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            owner = None;
        }
    }
    files
}

#[test]
fn each_function_gets_one_body() {
    let text = "struct S { int a; };\nint f() { if (true) { return 1; } }\n";
    let mut files = spread(text, &mut Random::new(0));
    files.sort_by_key(String::len);
    assert_eq!(files, ["struct S { int a; };\nint f() ;\n", text]);
}
