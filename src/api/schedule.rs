//! A CronJob's schedule, as the API server reads it.

const NAMED: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// One of a schedule's five columns. Its names count from `least`.
struct Column {
    least: u32,
    most: u32,
    names: &'static [&'static str],
}

const COLUMNS: [Column; 5] = [
    Column { least: 0, most: 59, names: &[] },
    Column { least: 0, most: 23, names: &[] },
    Column { least: 1, most: 31, names: &[] },
    Column { least: 1, most: 12, names: &MONTHS },
    Column { least: 0, most: 6, names: &DAYS },
];

pub fn is_valid(text: &str) -> bool {
    if let Some(interval) = text.strip_prefix("@every ") {
        return is_duration(interval);
    }
    if text.starts_with('@') {
        return NAMED.contains(&text);
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    words.len() == COLUMNS.len() && words.iter().zip(&COLUMNS).all(|(word, column)| column.admits(word))
}

fn is_of_a_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

/// As Go writes one: `1h30m`.
fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    if text == "0" {
        return true;
    }
    if !text.starts_with(is_of_a_number) || text.ends_with(is_of_a_number) {
        return false;
    }
    text.split(is_of_a_number).all(|unit| ["", "ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit))
}

impl Column {
    fn admits(&self, list: &str) -> bool {
        list.split(',').all(|range| range.is_empty() || self.admits_range(range))
    }

    fn admits_range(&self, text: &str) -> bool {
        let (range, step) = text.split_once('/').unwrap_or((text, "1"));
        if !step.parse::<u64>().is_ok_and(|step| step > 0) {
            return false;
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if first == "*" || first == "?" {
            return true;
        }
        match (self.number(first), self.number(last)) {
            (Some(first), Some(last)) => self.least <= first && first <= last && last <= self.most,
            _ => false,
        }
    }

    fn number(&self, word: &str) -> Option<u32> {
        for (name, number) in self.names.iter().zip(self.least..) {
            if name.eq_ignore_ascii_case(word) {
                return Some(number);
            }
        }
        word.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::is_valid;

    #[test]
    fn reads_what_the_server_reads() {
        for text in ["*/5 * * * *", "0 0-6/2,12 ? JAN-mar sun", "@daily", "@every 1h30m", " 5/10 0 1 1 6 "] {
            assert!(is_valid(text), "{text}");
        }
        for text in
            ["* * * *", "0 * * * * *", "60 * * * *", "0 0 * * 7", "*/0 * * * *", "@every 1d", "@reboot"]
        {
            assert!(!is_valid(text), "{text}");
        }
    }
}
