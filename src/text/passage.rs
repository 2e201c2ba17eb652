//! A text made ready for the rules: cut into clauses, with one spelling for words that have several.

use crate::rules::common;
use crate::text::{self, Phrases, listed};

/// Each spelling, then the one that the rules use.
const SPELLINGS: &str = "u=you ya=you yu=you r=are ur=your pls=please plz=please plse=please cannot=cant rn=now \
    tmrw=tomorrow tmr=tomorrow tonite=tonight okay=ok abt=about msg=message txt=text msging=messaging txting=texting \
    somebody=someone anybody=anyone mum=mom";

/// Pairs of words that the rules know as one.
const CONTRACTIONS: &str = "i+am=im i+will=ill i+would=id i+have=ive you+are=youre it+is=its that+is=thats \
    do+not=dont does+not=doesnt can+not=cant will+not=wont is+not=isnt want+to=wanna going+to=gonna my+self=myself \
    any+more=anymore no+one=nobody there+is=theres let+us=lets pick+up=pickup";

/// The traditional characters that the rules need, each followed by its simplified form.
const TRADITIONAL: &str = "機机嗎吗還还這这個个動动覆复復复話话說说對对電电腦脑軟软體体統统腳脚們们妳你您你請请別别給给\
    發发訊讯聯联繫系係系絡络擾扰煩烦騷骚訂订閱阅刪删轉转闆板賣卖買买幫帮見见麵面時时間间點点週周錢钱價价塊块圓元幣币萬万兩两\
    號号匯汇賬账帳账貨货預预約约來来過过後后會会沒没問问題题貴贵減减殺杀殘残傷伤輕轻結结著着樓楼藥药遺遗書书離离開开義义脫脱\
    撐撑覺觉遠远蹤踪脅胁綁绑搶抢闖闯門门險险報报難难氣气暈晕識识臟脏風风護护車车禍祸醫医師师認认證证執执註注冊册謝谢紅红\
    寶宝銀银郵邮線线類类實实當当騙骗裡里裏里麼么樣样為为誰谁讓让嚇吓場场飯饭現现親亲應应該该僱雇壓压悶闷厲厉劇剧癲癫癇痫將将";

/// The last token of every clause. Unlike the slot `$`, it can be one choice among several, as in `again|anymore|/`.
const END: &str = "/";

pub struct Clause {
    pub words: Phrases,
    /// It ends with a question mark, or with a Chinese particle that stands for one.
    pub asks: bool,
}

pub struct Passage {
    pub text: String,
    /// Every word, for phrases that run across punctuation.
    pub whole: Phrases,
    pub clauses: Vec<Clause>,
}

impl Passage {
    pub fn of(text: &str) -> Self {
        let text = simplified(text);
        let pieces = text::sentences(&text).into_iter().flat_map(|sentence| sentence.split([',', ';', '—']));
        let clauses: Vec<_> = pieces.map(Clause::of).filter(|clause| clause.words.tokens.len() > 1).collect();
        let tokens =
            clauses.iter().flat_map(|clause| &clause.words.tokens).filter(|token| *token != END).cloned().collect();
        Self { whole: Phrases { tokens }, clauses, text }
    }

    /// Whether some clause has one of the patterns.
    pub fn says(&self, patterns: impl AsRef<str>) -> bool {
        self.clauses.iter().any(|clause| clause.words.has(patterns.as_ref()))
    }

    /// As [`Self::says`], but not where the four words before the match have one of `lead_ins`, such as a negation.
    pub fn says_unless_after(&self, patterns: &str, lead_ins: impl AsRef<str>) -> bool {
        patterns.split(';').any(|pattern| {
            self.clauses.iter().any(|Clause { words, .. }| {
                let before = words.find(pattern).and_then(|at| words.tokens.get(at.start.saturating_sub(4)..at.start));
                before.is_some_and(|before| !Phrases { tokens: before.to_vec() }.has(lead_ins.as_ref()))
            })
        })
    }

    /// Whether some clause has one of the patterns and is marked as a question.
    pub fn asks(&self, patterns: impl AsRef<str>) -> bool {
        self.clauses.iter().any(|clause| clause.asks && clause.words.has(patterns.as_ref()))
    }

    pub fn laughs(&self) -> bool {
        self.text.contains(['😂', '🤣', '😆', '😜']) || self.whole.has(common::LAUGHTER)
    }
}

impl Clause {
    fn of(text: &str) -> Self {
        let mut tokens: Vec<String> = Vec::new();
        for token in text::tokens(text) {
            let word = look_up(SPELLINGS, &token).unwrap_or(&token);
            let joined = tokens.last().and_then(|last| look_up(CONTRACTIONS, &format!("{last}+{word}")));
            if joined.is_some() {
                tokens.pop();
            }
            tokens.push(joined.unwrap_or(word).into());
        }
        let asks = text.contains('?') || tokens.last().is_some_and(|last| listed("吗 么 嘛 呢 不", last));
        tokens.push(END.into());
        Self { words: Phrases { tokens }, asks }
    }
}

/// Normalised text in simplified characters.
pub fn simplified(text: &str) -> String {
    let simplify = |c: char| {
        let at = if text::is_cjk(c) { TRADITIONAL.find(c) } else { None };
        // Every character of the table has three bytes, so a traditional one starts at a multiple of six.
        at.filter(|at| at % 6 == 0).and_then(|at| TRADITIONAL.get(at + 3..)?.chars().next()).unwrap_or(c)
    };
    text::normalize(text).chars().map(simplify).collect()
}

/// The value for a key in a list of `key=value` entries.
pub fn look_up(table: &'static str, key: &str) -> Option<&'static str> {
    table.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(key)?.strip_prefix('='))
}
