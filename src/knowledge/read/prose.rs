//! Tells what each sentence of prose is: a title, a price, a question, an update, or one more thing that is said.

use super::answers::{self, Asked, contradiction};
use super::found::Gathered;
use super::lines::{Lines, Piece, StartOf};
use super::offer::{Offer, is_bare_name, is_detail, is_figure, is_plain_name, is_variant, name_of, price_of_cell};
use super::updates;
use crate::knowledge::clause::{self, clauses, labelled, trimmed};
use crate::knowledge::{Item, Stock, Variant, hours, stock};
use crate::rules::knowledge::{FOR_ONE_PERSON, REFERS_BACK};
use crate::text::{self, has_words, part};

/// In bytes.
const LONGEST_TITLE: usize = 300;

#[derive(Default)]
pub struct Prose {
    pub lines: Lines,
    /// The item that the last lines were about.
    open: Option<(usize, Form)>,
}

/// How an item is written, which tells whether the next line is its own.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Form {
    /// One line of a list.
    Listed,
    /// One line so far.
    Alone,
    /// More lines have followed that one.
    Described,
    /// Its name has a line to itself.
    Titled,
}

impl Prose {
    /// Reads all that waits, since a table follows.
    pub fn close(&mut self, found: &mut Gathered) {
        while self.read_next(found, true).is_some() {}
        self.lines.push_break();
        self.open = None;
    }

    /// Reads one sentence, if enough is known of what follows it, and gives its length.
    pub fn read_next(&mut self, found: &mut Gathered, is_at_end: bool) -> Option<usize> {
        let piece = self.lines.pop(is_at_end)?;
        let readings = [
            Self::mark,
            Self::question,
            Self::title,
            Self::labelled,
            Self::price,
            Self::offers,
            Self::stock,
            Self::unpriced,
        ];
        if !readings.iter().any(|read| read(self, &piece, found).is_some()) {
            self.sentence(&piece, found);
        }
        Some(piece.text.len())
    }

    fn form(&self) -> Option<Form> {
        self.open.map(|(_, form)| form)
    }

    fn open_item<'a>(&self, found: &'a Gathered) -> Option<&'a Item> {
        found.knowledge.items.get(self.open?.0)
    }

    /// The item in whose description the piece stands.
    fn listing(&self, piece: &Piece, found: &Gathered) -> Option<usize> {
        let (item, form) = self.open.filter(|_| piece.starts < StartOf::Paragraph)?;
        let has_capital = self.open_item(found)?.name.starts_with(|c: char| !c.is_lowercase());
        let runs_on = has_capital && piece.text.starts_with(char::is_lowercase) && !piece.is_listed();
        (form >= Form::Described || form == Form::Alone && runs_on).then_some(item)
    }

    /// `Sold: Oak desk`
    fn mark(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let (name, stock) = updates::mark(&piece.text)?;
        let called = found.called(name);
        (!called.is_empty() || stock == Stock::Gone && piece.offers.is_empty()).then_some(())?;
        found.set_stock(&piece.text, name, &called, stock);
        self.open = None;
        Some(())
    }

    /// `Q: Do you deliver?` and its answer, with or without their labels.
    fn question(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let asks = |text: &str| {
            answers::answered(text).is_none() && (text.ends_with(['?', '？']) || answers::asked(text).is_some())
        };
        let listing = self.listing(piece, found);
        let asked = answers::asked(&piece.text).or_else(|| {
            let next = self.lines.waiting.front().filter(|next| !asks(&next.text) && !next.is_bare_price())?;
            // A listing's "Need a desk?" asks nothing.
            let is_plain = asks(&piece.text) && piece.starts > StartOf::Sentence && listing.is_none();
            (is_plain || answers::answered(&next.text).is_some()).then_some(Asked {
                item: "",
                question: &piece.text,
                answer: "",
            })
        })?;
        let next = self.lines.pop_if(|next| asked.answer.is_empty() && !asks(&next.text));
        let answer = next.as_ref().map_or(asked.answer, |next| answers::answered(&next.text).unwrap_or(&next.text));
        let answer = self.lines.finish_line(answer);
        match (asked.item, found.called(asked.item).as_slice()) {
            ("", _) => found.add_answer(asked.question, &answer, listing),
            (_, &[item]) => found.add_answer(asked.question, &answer, Some(item)),
            (name, _) => found.leave_unread(&piece.text, format!("It is about {name}, which is not one listed item.")),
        }
        self.open = self.open.filter(|_| listing.is_some());
        Some(())
    }

    /// A name on a line of its own, above its price or its description.
    fn title(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let label = labelled(&piece.text).map_or(piece.text.as_str(), |(label, _)| label);
        (piece.text.len() < LONGEST_TITLE && !piece.is_bare_price() && !is_detail(label)).then_some(())?;
        let is_new = piece.starts == StartOf::Paragraph || self.form().is_none_or(|form| form == Form::Listed);
        let open_price = self.open_item(found).and_then(|item| item.prices().next()).map(|price| price.amount.value);
        let is_its_price = |next: &Piece| {
            let is_far = next.starts == StartOf::Paragraph && text::ends_sentence(&piece.text);
            let is_repeated = next.offers.iter().flat_map(|it| &it.price).any(|it| Some(it.amount.value) == open_price);
            next.is_bare_price()
                && !is_far
                && (labelled(&next.text).is_some() || piece.offers.is_empty() && (is_new || !is_repeated))
        };
        let is_above_price = piece.starts > StartOf::Sentence
            && (is_new || open_price.is_some())
            && self.lines.next_line().is_some_and(is_its_price);
        let is_above_description =
            || match self.lines.rest_of_paragraph().enumerate().find_map(|(at, it)| Some((at, it.offers.first()?))) {
                Some((at, offer)) if at == 0 || !offer.is_listed() => !offer.is_listed() || is_variant(&offer.name),
                _ => {
                    let next = self.lines.waiting.front().filter(|next| next.starts == StartOf::Line);
                    open_price.is_none() && is_bare_name(&piece.text) && next.is_some_and(|next| !next.is_of_business())
                }
            };
        let is_name =
            || is_new && piece.offers.is_empty() && is_plain_name(name_of(&piece.text)) && !piece.is_of_business();
        let title = match is_above_price {
            true => self.lines.finish_line(&piece.text),
            false => (is_name()
                && (is_above_description() || is_bare_name(&piece.text) && self.lines.leads_to_price()))
            .then(|| piece.text.clone())?,
        };
        self.open = Some((found.add_named(name_of(&title)), Form::Titled));
        Some(())
    }

    /// `bike: It has mudguards`, somewhere after the bike's listing.
    fn labelled(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let (label, said) =
            labelled(&piece.text).filter(|(label, _)| piece.starts > StartOf::Sentence && !is_detail(label))?;
        let is_new =
            |offer: &Offer| offer.is_change || !offer.variants.is_empty() || !said.starts_with(char::is_alphabetic);
        let is_heading = self.listing(piece, found).is_some() && label.starts_with(char::is_uppercase);
        (has_words(said) && !is_heading && !piece.offers.iter().any(is_new)).then_some(())?;
        let &[item] = found.called(label).as_slice() else { return None };
        (self.listing(piece, found) != Some(item) || !piece.offers.is_empty()).then_some(())?;
        found.add_later(item, &self.lines.finish_line(said));
        self.open = self.open.filter(|(open, _)| *open == item);
        Some(())
    }

    /// A price of the open item, or a later word on the price of any.
    fn price(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let (offer, listing) = (piece.offers.first()?, self.listing(piece, found));
        if listing.is_none() && clause::has(&piece.text, FOR_ONE_PERSON) {
            let line = self.lines.finish_line(&piece.text);
            let cause = self.open_item(found).and_then(|item| contradiction(item, "", &line));
            found.leave_unread(&line, cause.unwrap_or(answers::FOR_ONE.into()));
            return Some(());
        }
        if let Some((place, form)) = self.open.filter(|_| piece.offers.len() == 1) {
            let item = found.item(place)?;
            if is_variant(&offer.name) && item.price.is_none() {
                let stock = stock::take(&offer.rest).1.unwrap_or(Stock::Listed);
                item.variants.push(Variant { name: offer.name.clone(), price: offer.price.clone(), stock });
                return Some(());
            }
            let is_its_own = offer.name.is_empty() || form == Form::Titled && !offer.is_listed();
            if is_its_own && (item.prices().next().is_none() || offer.is_change && offer.name.is_empty()) {
                let rest = if offer.name.is_empty() { &offer.rest } else { &piece.text };
                found.set_price(place, &Offer { rest: rest.clone(), ..offer.clone() });
                return Some(());
            }
        }
        let is_later_word = offer.is_change || offer.is_sentence && listing.is_none();
        let called = is_later_word.then(|| found.called(&offer.name)).filter(|called| !called.is_empty())?;
        found.reprice(&piece.text, offer, &called);
        Some(())
    }

    /// `Red bike, $240, 54 cm`
    fn offers(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let first = piece.offers.first().filter(|_| piece.offers.iter().all(Offer::is_item))?;
        // A description may speak of other sums, but does not end a line in `Name, $15`.
        let is_set_off = piece.starts == StartOf::Line && first.is_listed() && first.rest.is_empty();
        let is_bare = self.open_item(found).is_some_and(|item| item.sentences.is_empty());
        let may_follow = is_set_off && (self.form() != Some(Form::Titled) || is_bare || first.follows_comma);
        (self.listing(piece, found).is_none() || may_follow).then_some(())?;
        let is_in_list = piece.starts < StartOf::Paragraph && self.form().is_some_and(|form| form <= Form::Alone);
        for offer in &piece.offers {
            let item = found.add_named(&offer.name);
            found.set_price(item, offer);
            self.open = Some((item, if is_in_list || piece.offers.len() > 1 { Form::Listed } else { Form::Alone }));
        }
        Some(())
    }

    /// `The desk is sold.`
    fn stock(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        let listing = self.listing(piece, found);
        let marked = clauses(&piece.text).into_iter().find_map(stock::marked)?;
        let is_line = piece.starts > StartOf::Sentence && listing.is_none();
        let things = match marked.0 {
            "" if is_line => clauses(&piece.text).first().copied().filter(|first| stock::marked(first).is_none())?,
            thing => Some(thing).filter(|thing| has_words(thing))?,
        };
        let is_one = !found.called(name_of(things)).is_empty();
        let names: Vec<_> =
            if is_one { vec![things] } else { things.split(" and ").flat_map(|it| it.split('和')).collect() };
        let mut read = None;
        for name in names.into_iter().map(name_of) {
            let called = found.called(name);
            let called = listing.filter(|item| called.contains(item)).map_or(called, |item| vec![item]);
            let is_new = is_line && is_bare_name(name) && !piece.is_of_business() && marked.1 != Stock::Listed;
            if !called.is_empty() || is_new {
                found.set_stock(&piece.text, name, &called, marked.1);
                (read, self.open) = (Some(()), self.open.filter(|_| listing.is_some()));
            }
        }
        read
    }

    /// `Boots, sizes 5, 6, 7`, and `Lamp - 15`.
    fn unpriced(&mut self, piece: &Piece, found: &mut Gathered) -> Option<()> {
        (piece.starts > StartOf::Sentence && self.form().is_none_or(|form| form <= Form::Alone)).then_some(())?;
        self.listing(piece, found).is_none().then_some(())?;
        let is_under_item = self.form() == Some(Form::Alone) && piece.starts == StartOf::Line;
        let name = *clauses(&piece.text).first()?;
        let figure = labelled(&piece.text).filter(|(_, rest)| is_figure(rest) && !is_under_item);
        let (name, rest) = figure.unwrap_or((name.trim(), trimmed(part(&piece.text, name.len()..))));
        let price = is_figure(rest).then(|| price_of_cell(rest, "", "")).flatten();
        let is_described = rest.contains(char::is_alphabetic)
            && !text::ends_sentence(rest)
            && name.split(' ').count() <= 3
            && !is_under_item;
        let is_name = || is_bare_name(name) && !is_detail(name) && labelled(name).is_none() && !piece.is_of_business();
        ((price.is_some() || is_described) && is_name()).then_some(())?;
        let item = found.add_named(name);
        found.describe(item, if price.is_some() { "" } else { rest });
        found.item(item)?.price = price;
        self.open = Some((item, if self.open.is_some() { Form::Listed } else { Form::Alone }));
        Some(())
    }

    /// One more sentence on an item, or one on the business.
    fn sentence(&mut self, piece: &Piece, found: &mut Gathered) {
        let named = self.listing(piece, found).is_none().then(|| found.subject_of(&piece.text)).flatten();
        if let Some(item) = named.filter(|&item| self.open.is_none_or(|(open, _)| open != item)) {
            self.open = Some((item, Form::Listed));
            return found.add_later(item, &piece.text);
        }
        self.open = self.open.filter(|&(_, form)| named.is_some() || self.goes_on(piece, form, found));
        let Some((item, form)) = &mut self.open else { return found.add_general(&piece.text) };
        if *form == Form::Alone && piece.starts > StartOf::Sentence {
            *form = Form::Described;
        }
        if found.knowledge.items.len() == 1 {
            found.knowledge.hours.extend(hours::standing(&piece.text));
        }
        found.describe(*item, &piece.text);
    }

    /// Whether the piece is about the open item.
    fn goes_on(&self, piece: &Piece, form: Form, found: &Gathered) -> bool {
        let next =
            self.lines.next_line().filter(|next| next.starts == StartOf::Line && !answers::is_labelled(&next.text));
        match (piece.starts, form) {
            (StartOf::Paragraph, _) => {
                form > Form::Listed && !piece.is_of_business() && !next.is_some_and(Piece::is_listed)
            }
            (StartOf::Line, Form::Alone | Form::Described) if hours::is_stated(&piece.text) => false,
            _ if self.listing(piece, found).is_some() => true,
            (StartOf::Line, Form::Listed) => {
                let paragraph = [piece].into_iter().chain(self.lines.rest_of_paragraph());
                let is_between_items = || paragraph.take_while(|it| !it.is_of_business()).any(Piece::is_listed);
                piece.is_indented || points_back(&piece.text, found) || is_between_items()
            }
            (StartOf::Line, _) => {
                !piece.is_of_business() || next.is_some_and(|it| it.offers.is_empty() && !it.is_of_business())
            }
            (StartOf::Sentence, _) => !piece.is_of_business(),
        }
    }
}

/// Whether a line of a list says that it is about the line above, as `It is red`, `Size: M` and `SOLD` do.
fn points_back(line: &str, found: &Gathered) -> bool {
    // Under two items that come in the same sizes, a line on sizes is about both.
    let sizes = |item: &Item| item.variants.iter().map(|variant| variant.name.clone()).collect::<Vec<_>>();
    let is_shared =
        matches!(found.knowledge.items.as_slice(), [.., a, b] if !b.variants.is_empty() && sizes(a) == sizes(b));
    text::tokens(text::clip(line, 20)).first().is_some_and(|word| REFERS_BACK.has(word))
        || labelled(line).is_some_and(|(label, _)| is_detail(label) && !is_shared)
        || !has_words(&stock::take(line).0)
}
