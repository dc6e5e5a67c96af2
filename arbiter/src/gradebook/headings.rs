//! What the headings of a gradebook mean, in Canvas and in Moodle's commoner languages.

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Name,
    FirstName,
    LastName,
    /// Anything that tells namesakes apart, such as a number, a login or an email address.
    Id,
    Group,
    /// The most that a mark may be.
    Maximum,
}

/// Each kind's spellings, as [`fold`] gives them.
const SPELLINGS: [(Heading, &str); 6] = [
    (
        Heading::Name,
        "name names student students studentname fullname userfullname vollstandigername \
         nomcomplet nombrecompleto nomecompleto volledigenaam naam",
    ),
    (Heading::FirstName, "firstname first givenname vorname prenom nombre nome voornaam"),
    (
        Heading::LastName,
        "lastname last surname familyname nachname nom nomdefamille apellido apellidos cognome \
         achternaam sobrenome apelido",
    ),
    (
        Heading::Id,
        "id userid sisuserid sisloginid integrationid studentid studentnumber sid idnumber login \
         username email emailaddress identifier identifiant identificador identificativo \
         identificatie idnummer matrikelnummer numerodidentification numerodeid \
         numerodeidentificacao codiceidentificativo emailadresse adressedecourriel \
         direcciondecorreo enderecodeemail indirizzoemail emailadres",
    ),
    (Heading::Group, "group gruppe groupe grupo gruppo groep"),
    (
        Heading::Maximum,
        "maximumgrade bestwertung notemaximale calificacionmaxima notamaxima votomassimo \
         maximumcijfer",
    ),
];

impl Heading {
    pub(super) fn of(text: &str) -> Option<Self> {
        let text = fold(text);
        let has = |spellings: &str| spellings.split_whitespace().any(|known| known == text);
        SPELLINGS.into_iter().find(|(_, spellings)| has(spellings)).map(|(kind, _)| kind)
    }
}

/// The letters and digits of `text`, in small letters and without accents.
pub(crate) fn fold(text: &str) -> String {
    text.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The number in a cell such as `Participant 12`, which begins each row of a Moodle worksheet. The
/// word is translated.
pub(super) fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    (is_word && word.len() < cell.len()).then(|| &cell[word.len()..])
}
