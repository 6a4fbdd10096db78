//! Weighs the candidates of one dangling reference. Every guesser decides in this way.

use super::clue::{Clue, Strength};
use super::veto::{Doubt, Veto};
use crate::facts::Witness;
use crate::kube::Field;

/// The candidate that was meant, and the evidence for it.
#[derive(Clone)]
pub struct Choice<'a, T> {
    pub meant: T,
    pub strength: Strength,
    /// The strongest first.
    pub witnesses: Vec<Witness<'a>>,
    pub clues: Vec<Clue>,
    /// It is shown to speak the caller's protocol.
    pub fits: bool,
    pub is_unused: bool,
    pub doubt: Option<Doubt>,
}

/// What came of weighing the candidates.
#[derive(Clone)]
pub enum Guess<'a, T> {
    One(Choice<'a, T>),
    /// Several candidates tie. The witnesses speak for each of them.
    Several(Vec<Witness<'a>>),
    /// What was meant is not in the render. The witnesses say why each candidate was passed over.
    None(Vec<Witness<'a>>),
}

impl<'a, T> Guess<'a, T> {
    pub fn choice(&self) -> Option<&Choice<'a, T>> {
        match self {
            Self::One(choice) => Some(choice),
            Self::Several(_) | Self::None(_) => None,
        }
    }
}

/// The weights of a candidate's clues, summed for each `Strength`. Arrays compare from the front, so
/// weaker evidence only ever breaks a tie.
type Score = [u32; Strength::Sole as usize + 1];

/// One thing that a reference may have meant, with all that speaks for and against it.
pub struct Candidate<'a, T> {
    pub value: T,
    clues: Vec<(Clue, Witness<'a>)>,
    vetoes: Vec<(Veto, Field<'a>)>,
    doubt: Option<Doubt>,
    pub fits: bool,
    pub is_unused: bool,
}

impl<'a, T> Candidate<'a, T> {
    pub fn support(&mut self, clue: Clue, at: Field<'a>) {
        let witness = Witness::new(at, clue.to_string());
        self.add(clue, witness);
    }

    /// For a clue that rests on a listener. If the listener is in doubt, a proof keeps that doubt,
    /// so that its repair is offered and not made, and an agreement is only a likeness.
    pub fn support_by(&mut self, clue: Clue, origin: &Witness<'a>) {
        let (clue, doubt) = match clue.strength() {
            Strength::Chain | Strength::Misplaced => (clue, origin.doubt),
            Strength::Agreement if origin.doubt.is_some() => (Clue::PossibleListener, None),
            _ => (clue, None),
        };
        let witness = Witness { says: format!("{}, and {clue}", origin.says), doubt, ..origin.clone() };
        self.add(clue, witness);
    }

    fn add(&mut self, clue: Clue, witness: Witness<'a>) {
        // The same fact, seen in several places, counts once.
        if clue.weight() > 0 && self.clues.iter().all(|(known, _)| *known != clue) {
            self.clues.push((clue, witness));
        }
    }

    pub fn veto(&mut self, veto: Veto, at: Field<'a>) {
        self.vetoes.push((veto, at));
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.doubt.get_or_insert(doubt);
    }

    pub fn strength(&self) -> Option<Strength> {
        self.clues.iter().map(|(clue, _)| clue.strength()).min()
    }

    pub fn has(&self, clue: &Clue) -> bool {
        self.clues.iter().any(|(known, _)| known == clue)
    }

    fn score(&self) -> Score {
        let mut score = Score::default();
        for (clue, _) in &self.clues {
            score[clue.strength() as usize] += clue.weight();
        }
        score
    }

    fn into_choice(mut self, strength: Strength) -> Choice<'a, T> {
        self.clues.sort_by_key(|(clue, _)| clue.strength());
        let (clues, witnesses) = self.clues.into_iter().unzip();
        Choice {
            meant: self.value,
            strength,
            witnesses,
            clues,
            fits: self.fits,
            is_unused: self.is_unused,
            doubt: self.doubt,
        }
    }
}

/// The candidates of one reference, in the order in which they were found.
pub struct Candidates<'a, T>(Vec<Candidate<'a, T>>);

impl<T> Default for Candidates<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, T: PartialEq> Candidates<'a, T> {
    /// The candidate for a value. It is added, with no clue, if it is new.
    pub fn of(&mut self, value: T) -> &mut Candidate<'a, T> {
        if let Some(index) = self.0.iter().position(|candidate| candidate.value == value) {
            return &mut self.0[index];
        }
        let index = self.0.len();
        let (clues, vetoes) = (Vec::new(), Vec::new());
        self.0.push(Candidate { value, clues, vetoes, doubt: None, fits: false, is_unused: false });
        &mut self.0[index]
    }

    pub fn remove(&mut self, value: &T) {
        self.0.retain(|candidate| candidate.value != *value);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Those that have a clue.
    pub fn supported(&mut self) -> impl Iterator<Item = &mut Candidate<'a, T>> {
        self.0.iter_mut().filter(|candidate| !candidate.clues.is_empty())
    }

    /// Forgets the others, so that they change no result: those of another release, say.
    pub fn retain(&mut self, is_relevant: impl Fn(&Candidate<'a, T>) -> bool) {
        self.0.retain(is_relevant);
    }

    /// Forgets the candidates whose best evidence is weaker than `weakest`.
    pub fn require(&mut self, weakest: Strength) {
        self.retain(|candidate| candidate.strength().is_some_and(|strength| strength <= weakest));
    }

    pub fn decide(self) -> Guess<'a, T> {
        let (mut passed_over, mut open) = (Vec::new(), Vec::new());
        for candidate in self.0 {
            let Some(strength) = candidate.strength() else { continue };
            match candidate.vetoes.iter().find(|(veto, _)| veto.holds_against(strength)) {
                Some((veto, at)) => {
                    passed_over.push((candidate.score(), Witness::new(*at, veto.to_string())))
                }
                None => open.push((candidate.score(), candidate.into_choice(strength))),
            }
        }
        let best = open.iter().map(|(score, _)| *score).max();
        // If the likeliest candidate is vetoed, the runner-up is no more than a guess.
        if passed_over.iter().any(|(score, _)| Some(*score) > best) {
            return Guess::None(passed_over.into_iter().map(|(_, witness)| witness).collect());
        }
        open.retain(|(score, _)| Some(*score) == best);
        if open.len() > 1 {
            let strongest = open.into_iter().filter_map(|(_, tied)| tied.witnesses.into_iter().next());
            return Guess::Several(strongest.collect());
        }
        match open.pop() {
            Some((_, only)) => Guess::One(only),
            None => Guess::None(Vec::new()),
        }
    }
}

/// A reference that was guessed to mean one candidate.
struct Claim<'g, 'a, T, Asked> {
    asked: &'g Asked,
    at: Field<'a>,
    choice: &'g Choice<'a, T>,
}

/// References that asked for different things cannot all have meant the same one. Those that
/// reach it on weak evidence give way, unless theirs is the strongest.
pub fn settle_rivals<'a, T: PartialEq, Asked: PartialEq>(
    guesses: Vec<(Asked, Field<'a>, Guess<'a, T>)>,
) -> Vec<Guess<'a, T>> {
    let mut claims = Vec::new();
    for (asked, at, guess) in &guesses {
        if let Some(choice) = guess.choice() {
            claims.push(Claim { asked, at: *at, choice });
        }
    }
    // Many references in a row may ask the same, and each is compared with every claim.
    claims.dedup_by_key(|claim| (claim.asked, &claim.choice.meant, claim.choice.strength));
    let rivals: Vec<Option<Field<'a>>> =
        guesses.iter().map(|(asked, _, guess)| rival_of(asked, guess, &claims)).collect();
    let mut settled = Vec::new();
    for ((_, _, guess), rival) in guesses.into_iter().zip(rivals) {
        match rival {
            Some(at) => {
                let witness = Witness::new(at, "this may just as well mean the only one that fits");
                settled.push(Guess::None(vec![witness]));
            }
            None => settled.push(guess),
        }
    }
    settled
}

/// Where a reference stands that asked for something else, and has as good a claim to the same candidate.
fn rival_of<'a, T: PartialEq, Asked: PartialEq>(
    asked: &Asked,
    guess: &Guess<'a, T>,
    claims: &[Claim<'_, 'a, T, Asked>],
) -> Option<Field<'a>> {
    let choice = guess.choice()?;
    if !Veto::Claimed.holds_against(choice.strength) {
        return None;
    }
    for claim in claims {
        let is_rival = claim.asked != asked && claim.choice.meant == choice.meant;
        if is_rival && claim.choice.strength <= choice.strength {
            return Some(claim.at);
        }
    }
    None
}
