use super::*;
use crate::json::json;
use crate::memory::Speaker::{Me, Them};
use crate::memory::date;
use proptest::prelude::*;

const ANDROID: &str = include_str!("../../../tests/fixtures/chats/whatsapp-android.txt");
const IPHONE: &str = include_str!("../../../tests/fixtures/chats/whatsapp-iphone.txt");
const TELEGRAM: &str = include_str!("../../../tests/fixtures/chats/telegram.json");
const MESSENGER: &str = include_str!("../../../tests/fixtures/chats/messenger.json");
const SNAPCHAT: &str = include_str!("../../../tests/fixtures/chats/snapchat.json");

/// 4 March 2024, 18:20 UTC.
const EVENING: Millis = 1_709_576_400_000;

fn the_chat() -> Vec<Message> {
    vec![
        Message::new(Them, "café at 7? my treat 🎉", EVENING),
        Message::new(Me, "yes!\nbringing: the map", EVENING),
        Message::new(Them, "我到家了", 1_710_374_700_000),
        Message::new(Me, "good night", 1_710_374_760_000),
    ]
}

fn as_jo() -> Choices {
    Choices { me: Some(" jo".into()), ..Choices::default() }
}

fn filed(text: &str, choices: &Choices) -> Vec<(String, Vec<Message>)> {
    read_with(text, choices).unwrap().contacts.into_iter().map(|contact| (contact.id, contact.messages)).collect()
}

fn on_dates(dates: &[&str]) -> String {
    dates.iter().map(|date| format!("{date}, 18:20 - Ann: hi\n")).collect()
}

#[test]
fn every_messenger_gives_the_same_chat() {
    let files = [ANDROID, IPHONE, TELEGRAM, MESSENGER].map(|file| (file, "Zoë Hart"));
    for (file, name) in files.into_iter().chain([(SNAPCHAT, "zoe_h")]) {
        for file in [file.to_owned(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
            assert_eq!(filed(&file, &as_jo()), [(name.into(), the_chat())]);
        }
    }
}

#[test]
fn the_owner_is_asked_for_only_where_the_file_does_not_tell() {
    for file in [TELEGRAM, MESSENGER, SNAPCHAT] {
        assert_eq!(filed(file, &Choices::default())[0].1, the_chat());
    }
    let question = Err(ImportError::WhoIsOwner(vec!["Zoë Hart".into(), "Jo".into()]));
    assert_eq!(read(ANDROID), question);
    for file in [ANDROID, TELEGRAM] {
        assert_eq!(read_with(file, &Choices { me: Some("Joe".into()), ..Choices::default() }), question);
    }
    assert_eq!(filed(IPHONE, &Choices { contact: Some("zoë hart".into()), ..Choices::default() })[0].1, the_chat());
    assert_eq!(filed(IPHONE, &Choices { contact: Some("Zo".into()), ..as_jo() }), [("Zo".into(), the_chat())]);
}

#[test]
fn a_phone_may_spell_the_time_in_many_ways() {
    for header in [
        "24.03.24, 18:20 - ",
        "24-03-2024 18:20 - ",
        "24/3/2024 à 18:20 - ",
        "24/03/24 18.20 - ",
        "3/24/24, 6:20 p.\u{a0}m. - ",
        "2024/3/24 下午6:20 - ",
        "24.03.2024 ÖS 6:20 - ",
        "24/03/2024 6:20 da tarde - ",
        "24/3/2567 18:20 - ",
        "2024. 3. 24. 오후 6:20 - ",
        "٢٤\u{200f}/٣\u{200f}/٢٠٢٤، ٦:٢٠ م - ",
        "2024-03-24, 18 h 20 - ",
        "[2024-03-24 18 h 20 min 00 s] ",
        "[2024-03-24 18:20:00] ",
        "[3/24/24, 6:20:00\u{202f}PM] ",
        "[18:20, 24/03/2024] ",
        "2024년 3월 24일 오후 6:20 - ",
        "[2024年3月24日 晚上6:20:00] ",
        "২৪/৩/২৪, ৬:২০ PM - ",
        "၂၄/၃/၂၄ ၁၈:၂၀ - ",
        "24/3/67 18:20 - ",
        "24/3/24, 6:20 de la tarde - ",
        "24/03/2024 à 6:20 PM - ",
        "24/3/24, शाम 6:20 - ",
    ] {
        let messages = vec![Message::new(Them, "hi", EVENING + 20 * crate::time::DAY)];
        assert_eq!(filed(&format!("My chat\n{header}Ann: hi"), &as_jo()), [("Ann".into(), messages)], "{header}");
    }
}

#[test]
fn a_part_of_the_day_may_span_noon_or_midnight_and_an_unknown_one_is_refused() {
    for (time, hour) in [
        ("1:20 mittags", 13),
        ("12:20 mittags", 12),
        ("11:20 siang", 11),
        ("中午11:20", 11),
        ("11:20 de la noche", 23),
        ("12:20 de la noche", 0),
        ("1:20 at night", 1),
        ("रात 2:20", 2),
        ("8:20 Uhr", 8),
    ] {
        let timestamp = filed(&format!("24.03.24, {time} - Ann: hi"), &as_jo())[0].1[0].timestamp;
        assert_eq!(timestamp % crate::time::DAY / crate::time::HOUR, hour, "{time}");
    }
    let unknown = read_with("24.03.24, 8:20 fm - Ann: hi\n24.03.24, 6:20 em - Ann: hey", &as_jo());
    assert_eq!(unknown, Err(ImportError::UnknownClock("24.03.24, 6:20 em".into())));
}

fn messenger_chat(title: &str, lines: &[(&str, &str)]) -> Value {
    let row = |(name, text): &(&str, &str)| json!({"sender_name": name, "timestamp_ms": EVENING, "content": text});
    let participants = [title, "Jo", "Meta AI"].map(|name| json!({"name": name}));
    json!({"participants": participants, "messages": lines.iter().map(row).collect::<Value>(), "title": title})
}

/// As the files of one zip.
fn read_all(files: &[Value]) -> Vec<(String, Vec<String>)> {
    let mut reading = Importing::new(Choices::default(), |local| local);
    for file in files {
        reading.open(file.to_string()).unwrap();
        while reading.step().unwrap().is_some() {}
    }
    let texts = |messages: Vec<Message>| messages.into_iter().map(|it| format!("{:?}: {}", it.from, it.text)).collect();
    reading.finish().unwrap().contacts.into_iter().map(|contact| (contact.id, texts(contact.messages))).collect()
}

#[test]
fn a_chat_with_no_name_does_not_refuse_the_others() {
    let row = json!({"date": "2024-03-04T18:20:00", "from": "Jo", "from_id": "user9", "text": "hello?"});
    let nameless = json!({"name": null, "type": "personal_chat", "id": 1, "messages": [row]});
    let telegram = json!({"chats": {"list": [nameless, json::parse(TELEGRAM).unwrap()]}});
    assert_eq!(read_all(&[telegram])[0], ("Unnamed chat".into(), vec!["Me: hello?".into()]));

    let chats = read_all(&[
        messenger_chat("", &[("", "hi"), ("Jo", "hey")]),
        messenger_chat("", &[("Jo", "hello?")]),
        messenger_chat("Sam · Oak dresser", &[("Sam Lee", "hi"), ("Jo", "hey")]),
    ]);
    assert_eq!(chats.iter().map(|chat| &chat.0).collect::<Vec<_>>(), ["Unnamed chat", "Unnamed chat (2)", "Sam Lee"]);
    assert_eq!(chats[2].1, ["Them: hi", "Me: hey"]);
}

#[test]
fn what_the_messenger_and_its_assistant_wrote_is_left_out() {
    let with_assistant = format!("{ANDROID}3/15/24, 9:00 AM - Meta AI: Here are three ideas\n");
    assert_eq!(filed(&with_assistant, &as_jo()), [("Zoë Hart".into(), the_chat())]);
    let lines = [
        ("Sam Lee", "Sam started this chat."),
        ("Sam Lee", "is it oak? (edited)"),
        ("Meta AI", "Oak is a hardwood."),
        ("Jo", "You reduced the price to $100 for Oak dresser."),
        ("Jo", "I marked the listing as sold"),
        ("Jo", "You marked the listing as Pending."),
        ("Jo", "Jo sold Oak dresser."),
        ("Sam Lee", "You can now rate each other. People may rate one another based on their interactions."),
        ("Sam Lee", "You sold it already."),
    ];
    let kept = ["Them: is it oak?", "Me: I marked the listing as sold", "Them: You sold it already."];
    assert_eq!(read_all(&[messenger_chat("Sam Lee", &lines)])[0].1, kept);
}

#[test]
fn day_and_month_are_settled_from_the_whole_file_or_asked_for() {
    let first_time = |dates: &[&str], date_order| {
        read_with(&on_dates(dates), &Choices { date_order, ..as_jo() }).map(|it| it.contacts[0].messages[0].timestamp)
    };
    assert_eq!(first_time(&["04/03/24", "05/03/24", "13/03/24"], None), Ok(EVENING));
    assert_eq!(first_time(&["03/04/24", "03/13/24"], None), Ok(EVENING));
    assert_eq!(first_time(&["04/03/24", "01/04/24"], None), Ok(EVENING));
    assert_eq!(first_time(&["04/03/24", "05/03/24"], Some(DateOrder::DayFirst)), Ok(EVENING));
    assert!(first_time(&["04/04/2024", "05/05/2024"], None).is_ok());
    let ambiguous = first_time(&["04/03/24", "05/03/24"], None).unwrap_err().to_string();
    assert!(ambiguous.contains("ambiguous, such as \"04/03/24, 18:20\"") && ambiguous.contains("'mdy'"), "{ambiguous}");
    let header = "03/32/2024, 18:20".into();
    assert_eq!(first_time(&["13/03/2024", "03/32/2024"], None), Err(ImportError::BadDate { line: 2, header }));
}

#[test]
fn a_group_is_filed_only_under_a_name_and_no_member_gets_anothers_words() {
    let group = format!("{ANDROID}3/15/24, 9:00 AM - Raj: I live in York\n");
    assert!(matches!(read_with(&group, &as_jo()), Err(ImportError::Group(names)) if names.len() == 3));
    let under = |name: &str| filed(&group, &Choices { contact: Some(name.into()), ..as_jo() }).remove(0).1;
    assert_eq!((under("Zoë Hart"), under("Walking club").len()), (the_chat(), 5));
    assert_eq!(under("Zoë"), the_chat());
}

#[test]
fn a_whole_account_gives_each_person_a_contact_and_leaves_groups_out() {
    let chat = |id: u32, kind: &str| {
        let row = json!({"date": "2024-03-04T18:20:00", "from": "Sam", "from_id": format!("user{id}"), "text": "hi"});
        json!({"name": "Sam", "type": kind, "id": id, "messages": [row]})
    };
    let chats =
        [chat(1, "personal_chat"), chat(2, "private_group"), chat(3, "personal_chat"), json::parse(TELEGRAM).unwrap()];
    let file = json!({"about": "", "contacts": {"list": []}, "chats": {"list": chats}}).to_string();
    let hi = vec![Message::new(Them, "hi", EVENING)];
    let zoe = ("Zoë Hart".to_owned(), the_chat());
    assert_eq!(filed(&file, &as_jo()), [("Sam".into(), hi.clone()), ("Sam (2)".into(), hi), zoe.clone()]);
    assert_eq!(filed(&file, &Choices { contact: Some("Zoë Hart".into()), ..as_jo() }), [zoe]);
}

#[test]
fn an_owner_who_shares_a_contacts_name_is_told_from_them() {
    let row = |name: &str, id: u32, text: &str| json!({"date": "2024-03-04T18:20:00", "from": name, "from_id": format!("user{id}"), "text": text});
    let chat = |name: &str, id: u32| json!({"name": name, "type": "personal_chat", "id": id, "messages": [row(name, id, name), row("Sam", 9, "hey")]});
    let file = json!({"chats": {"list": [chat("Priya", 1), chat("Sam", 2)]}}).to_string();
    let choices = Choices { me: Some("Sam".into()), contact: Some("Sam".into()), ..Choices::default() };
    let messages = vec![Message::new(Them, "Sam", EVENING), Message::new(Me, "hey", EVENING)];
    assert_eq!(filed(&file, &choices), [("Sam".into(), messages)]);
}

#[test]
fn older_snapchat_and_encrypted_messenger_exports_are_read() {
    let snap = |side: &str, text: &str| json!([{side: "ann", "Media Type": "TEXT", "Created": "2024-03-04 18:20:00 UTC", "Text": text}]);
    let snapchat =
        json!({"Received Saved Chat History": snap("From", "hi"), "Sent Saved Chat History": snap("To", "hey")});
    let row = |name: &str, text: &str| json!({"senderName": name, "text": text, "timestamp": EVENING, "type": "text"});
    let messenger =
        json!({"participants": ["Jo", "ann"], "threadName": "ann_3", "messages": [row("ann", "hi"), row("Jo", "hey")]});
    for file in [snapchat, messenger] {
        let messages = vec![Message::new(Them, "hi", EVENING), Message::new(Me, "hey", EVENING)];
        assert_eq!(filed(&file.to_string(), &Choices::default()), [("ann".into(), messages)]);
    }
}

#[test]
fn a_bad_chat_is_refused_with_its_cause() {
    for (file, cause) in [
        (MESSENGER.replacen("timestamp_ms", "when", 3), "in message 1, there is no valid date"),
        (SNAPCHAT.replace("Created(", "(").replacen("2024-03-14", "2024-02-30", 1), "no valid date"),
        (TELEGRAM[..TELEGRAM.len() - 40].into(), "not valid JSON"),
        ("<!DOCTYPE html><p>hi".into(), "web page"),
        ("Ann: hi\nJo: hey".into(), "no line of a WhatsApp chat"),
        ("24/03/24, 18:20 - Ann: <Media omitted>".into(), "no text messages"),
        ("24/03/24, 18:20 - Jo: hello?".into(), "Only you speak"),
    ] {
        let refusal = read_with(&file, &as_jo()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
}

#[test]
fn iso_dates_are_read_with_their_zone() {
    for date in ["2024-03-04T18:20:00.000Z", "2024-03-04 18:20", "2024-03-04T19:50:00+01:30", "2024-03-04T13:20-0500"] {
        assert_eq!(date::parse(date), Some(EVENING), "{date}");
    }
    assert_eq!(["2023-02-29", "yesterday!!", "2024-03-04Tx"].map(date::parse), [None; 3]);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_mangled_chat_panics(file in 0..5_usize, at in 0..900_usize, junk in "[\\]\\[0-9:/., \\-\n\"é<>\u{200e}]{0,6}") {
        let mut text: Vec<char> = [ANDROID, IPHONE, TELEGRAM, MESSENGER, SNAPCHAT][file].chars().collect();
        let at = at % text.len();
        text.splice(at..=at, junk.chars());
        if let Ok(import) = read_with(&String::from_iter(text), &as_jo()) {
            prop_assert!(import.contacts.iter().flat_map(|it| &it.messages).all(|message| !message.text.is_empty()));
        }
    }

    #[test]
    fn no_mangled_zip_points_outside_itself(head in prop::collection::vec(any::<u8>(), 42), size in 0..90_u8) {
        let end = [b"PK\x05\x06".as_slice(), &[0; 8], &[size, 0, 0, 0], &[0; 6]].concat();
        let file = [b"PK\x01\x02".as_slice(), &head[..24], &[5, 0, 0, 0, 0, 0], &head[30..], b"a.txt", &end].concat();
        prop_assert!(zip::chats(&file, file.len()).iter().flatten().all(|entry| entry.bytes.end <= file.len()));
    }
}
