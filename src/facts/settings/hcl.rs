//! HCL as Vault and Consul take it: blocks and plain values, with no expressions.

use std::iter::Peekable;

use serde_json::{Map, Value};

use super::tokens::{self, MAX_DEPTH, Token};

pub fn read(text: &str) -> Option<Value> {
    // Both programs take JSON in such a file too.
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).ok();
    }
    body(&mut tokens::split_with_block_comments(text, "{}[],=\n").peekable(), 0)
}

/// Up to the closing brace. A block's labels become keys, and blocks of one name a list.
fn body<'t>(tokens: &mut Peekable<impl Iterator<Item = Token<'t>>>, depth: usize) -> Option<Value> {
    let (mut settings, mut keys) = (Value::Object(Map::new()), Vec::new());
    while let Some(token) = tokens.next_if(|token| *token != Token::Mark('}')) {
        let new = match token {
            Token::Word(word) if depth + keys.len() < MAX_DEPTH => {
                keys.push(word);
                continue;
            }
            Token::Mark('=') if keys.len() == 1 => value(tokens.next()?, tokens, depth + 1)?,
            Token::Mark('{') if !keys.is_empty() => value(token, tokens, depth + keys.len())?,
            Token::Mark('\n' | ',') => continue,
            _ => return None,
        };
        let mut place = &mut settings;
        for key in keys.drain(..) {
            if !place.is_null() && !place.is_object() {
                return None;
            }
            place = &mut place[key];
        }
        match place {
            Value::Array(blocks) => blocks.push(new),
            Value::Object(_) => *place = Value::Array(vec![place.take(), new]),
            _ => *place = new,
        }
    }
    tokens.next();
    Some(settings)
}

fn value<'t>(
    first: Token<'t>,
    tokens: &mut Peekable<impl Iterator<Item = Token<'t>>>,
    depth: usize,
) -> Option<Value> {
    match first {
        _ if depth > MAX_DEPTH => None,
        Token::Word(word) if word.starts_with("<<") => {
            tokens.find(|token| *token == Token::Word(word.trim_start_matches(['<', '-'])))?;
            Some(Value::Null)
        }
        Token::Word(word) => Some(word.into()),
        Token::Mark('{') => body(tokens, depth),
        Token::Mark('[') => {
            let mut items = Vec::new();
            loop {
                match tokens.next()? {
                    Token::Mark(']') => return Some(items.into()),
                    Token::Mark(',' | '\n') => {}
                    item => items.push(value(item, tokens, depth + 1)?),
                }
            }
        }
        Token::Mark(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn labels_nest_and_repeated_blocks_make_a_list() {
        let text = "/* a\n b */ listener \"tcp\" { address=\"[::]:8200\" tls_disable = 1 }\nlistener \"tcp\" {\n  # c\n  paths = [\"/*\", b]\n}\n";
        let wanted = json!({"listener": {"tcp": [{"address": "[::]:8200", "tls_disable": "1"}, {"paths": ["/*", "b"]}]}});
        assert_eq!(super::read(text), Some(wanted));
        assert_eq!(super::read(&"a { ".repeat(100)), None);
    }
}
