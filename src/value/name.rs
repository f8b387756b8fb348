//! The characters of an identifier, which the engines read and print without quotes.

pub(crate) fn can_start(character: char) -> bool {
    character == '_' || unicode_id_start::is_id_start(character)
}

pub(crate) fn can_continue(character: char) -> bool {
    match character {
        '-' => true,
        // The joiners and the katakana middle dots joined the class after the engines' Unicode 9.
        '\u{200c}' | '\u{200d}' | '\u{30fb}' | '\u{ff65}' => false,
        _ => unicode_id_start::is_id_continue(character),
    }
}
