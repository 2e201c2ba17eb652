use super::*;
use crate::json::{self, Value};
use crate::memory::Message;
use crate::memory::Speaker::{Me, Them};
use crate::memory::archive::Origin;
use crate::port::AskError;
use crate::time::{DAY, Millis};
use crate::web::indexed_db::OpenDatabase;
use crate::web::js::pause;
use js_sys::{Promise, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{AbortController, IdbTransactionMode};

wasm_bindgen_test_configure!(run_in_browser);

/// Version 1 of the stored format. Every later version must read it.
const FIXTURE: [(&str, &str); 2] = [
    ("head:Ann", "1 77 1 1000\n= 2000 0 2500\nm 3000 \"two\\nlines\"\n"),
    ("page:77-0:Ann", "T 1000 \"我养了一只猫\"\nM 1000 \"nice\"\nt 2000 \"ok\"\n"),
];

struct Tab {
    archive: Archive,
    warnings: Rc<RefCell<Vec<String>>>,
}

impl Archive {
    fn add(&self, contact: &str, messages: Vec<Message>, origin: Origin) {
        drop(self.ask(ArchiveAsk::Add { contact: contact.into(), messages, origin }));
    }

    async fn get<T: serde::de::DeserializeOwned>(&self, ask: ArchiveAsk) -> Result<T, AskError> {
        let value: Value = match self.ask(ask).await {
            PortAnswer::Messages(messages) => json::to_value(&messages),
            PortAnswer::Value(value) => value?,
            _ => panic!("an answer of another kind"),
        };
        Ok(json::from_value(&value).unwrap())
    }

    async fn search(&self, contact: &str, query: &str, limit: usize) -> Vec<Message> {
        self.get(ArchiveAsk::Search { contact: contact.into(), query: query.into(), limit }).await.unwrap()
    }

    async fn messages(&self, contact: &str) -> Result<Vec<Message>, AskError> {
        self.get(ArchiveAsk::Messages { contact: contact.into() }).await
    }

    async fn contacts(&self) -> Result<Vec<String>, AskError> {
        self.get(ArchiveAsk::Contacts).await
    }

    async fn import(&self, contact: &str, messages: Vec<Message>) -> Result<usize, AskError> {
        self.get(ArchiveAsk::Import { contact: contact.into(), messages }).await
    }

    async fn forget(&self, contact: &str) -> Result<(), AskError> {
        self.get(ArchiveAsk::Forget { contact: contact.into() }).await
    }
}

/// Each test has a database of its own name.
fn tab(database: &str) -> Tab {
    let warnings = Rc::new(RefCell::new(Vec::new()));
    let heard = Rc::clone(&warnings);
    Tab { archive: Archive::new(database, &lifetime(), Rc::new(move |line| heard.borrow_mut().push(line))), warnings }
}

fn lifetime() -> AbortSignal {
    AbortController::new().unwrap().signal()
}

async fn plant(database: &str, records: &[(&str, &str)]) {
    let database = OpenDatabase::new(database, "archive", &lifetime());
    let transaction = database.begin(IdbTransactionMode::Readwrite).await.unwrap();
    for (key, value) in records {
        transaction.set(key, Some(value)).await.unwrap();
    }
    transaction.commit().await.unwrap();
}

async fn stored(database: &str) -> Vec<String> {
    let database = OpenDatabase::new(database, "archive", &lifetime());
    let transaction = database.begin(IdbTransactionMode::Readonly).await.unwrap();
    let mut values = Vec::new();
    for key in transaction.keys("").await.unwrap() {
        values.extend(transaction.get(&key).await.unwrap());
    }
    values
}

async fn script(source: &str) -> JsValue {
    JsFuture::from(Promise::resolve(&js_sys::eval(source).unwrap())).await.unwrap()
}

/// Enough text for several pages.
fn long_chat(start: Millis, gap: Millis) -> Vec<Message> {
    (0..60).map(|at| Message::new(Them, format!("note{at} {}", "filler ".repeat(200)), start + at * gap)).collect()
}

fn hello() -> Vec<Message> {
    vec![Message::new(Them, "hello", 1)]
}

#[wasm_bindgen_test]
async fn the_stored_format_is_read() {
    plant("fixture", &FIXTURE).await;
    let Tab { archive, .. } = tab("fixture");
    let expected = [(Them, "我养了一只猫", 1000), (Me, "nice", 1000), (Them, "ok", 2500), (Me, "two\nlines", 3000)];
    let expected = expected.map(|(from, text, at)| Message::new(from, text, at));
    assert_eq!(archive.messages("Ann").await.unwrap(), expected);
    let relevant =
        ArchiveAsk::Relevant { contact: "Ann".into(), message: "我的猫叫什么".into(), exclude: vec![] };
    assert_eq!(archive.get::<Vec<Message>>(relevant).await.unwrap(), expected[..1]);
    assert_eq!(archive.import("Ann", expected.to_vec()).await, Ok(0));
}

#[wasm_bindgen_test]
async fn what_was_added_before_closing_is_there_after_a_reload() {
    let Tab { archive, .. } = tab("reload");
    let chat = long_chat(0, 1);
    archive.add("__proto__", chat.clone(), Origin::Copy);
    archive.close();
    assert!(archive.import("Ann", hello()).await.is_err());
    while archive.0.idle_worker.borrow().is_none() {
        pause().await;
    }
    let Tab { archive, .. } = tab("reload");
    assert_eq!(archive.contacts().await.unwrap(), ["__proto__"]);
    assert_eq!(archive.search("__proto__", "note41", 1).await, chat[41..42]);
    assert_eq!(archive.messages("__proto__").await.unwrap(), chat);
}

#[wasm_bindgen_test]
async fn two_tabs_lose_nothing_and_store_nothing_twice() {
    let tabs = [tab("tabs").archive, tab("tabs").archive];
    let chat = long_chat(0, 1);
    for at in 0..20 {
        for (number, archive) in tabs.iter().enumerate() {
            archive.add("Ann", chat[..=at * 3].to_vec(), Origin::Copy);
            archive.add("Ann", vec![Message::new(Me, format!("{number} {at}"), DAY)], Origin::Live);
        }
    }
    tabs[0].contacts().await.ok();
    let messages = tabs[1].messages("Ann").await.unwrap();
    assert_eq!((messages.len(), &messages[..58]), (58 + 40, &chat[..58]));
    assert_eq!(tabs[0].messages("Ann").await.unwrap(), messages);
}

#[wasm_bindgen_test]
async fn a_forgotten_contact_is_gone_from_every_tab() {
    let (here, there) = (tab("forget").archive, tab("forget").archive);
    assert_eq!(there.import("Ann", long_chat(0, 1)).await, Ok(60));
    here.add("Ann:2", hello(), Origin::Live);
    assert_eq!(here.forget("Ann").await, Ok(()));
    assert_eq!(there.search("Ann", "filler", 5).await, []);
    assert_eq!(stored("forget").await.len(), 1);
}

#[wasm_bindgen_test]
async fn expired_messages_are_deleted_and_not_taken_in_again() {
    let chat = long_chat(js_sys::Date::now() as Millis - 59 * DAY - DAY / 2, DAY);
    let earlier = tab("retention").archive;
    earlier.add("Bo", hello(), Origin::Live);
    earlier.import("Ann", chat.clone()).await.unwrap();
    let Tab { archive, .. } = tab("retention");
    drop(archive.ask(ArchiveAsk::Retain { days: 20 }));
    assert_eq!(archive.messages("Ann").await.unwrap(), chat[40..]);
    assert_eq!(earlier.messages("Ann").await.unwrap(), chat, "hiding deletes nothing");
    drop(archive.ask(ArchiveAsk::Expire { before: chat[40].timestamp }));
    archive.add("Ann", chat.clone(), Origin::Copy);
    while archive.0.idle_worker.borrow().is_none() {
        pause().await;
    }
    assert_eq!(archive.contacts().await.unwrap(), ["Ann"]);
    assert_eq!(earlier.messages("Ann").await.unwrap(), chat[40..]);
    assert!(!stored("retention").await.concat().contains("note39"));
}

#[wasm_bindgen_test]
async fn unreadable_records_are_reported_and_left_alone() {
    let records = [("head:Ann", "2 later"), ("head:Bo", "1 5 1 0\n"), ("head:Cy", "1 5 0 0\nT x\n")];
    plant("unreadable", &records).await;
    let Tab { archive, warnings } = tab("unreadable");
    for (contact, fault) in [("Ann", "newer"), ("Bo", "damaged"), ("Cy", "damaged")] {
        archive.add(contact, hello(), Origin::Live);
        assert_eq!(archive.messages(contact).await.unwrap(), hello());
        assert!(archive.import(contact, hello()).await.is_err());
        assert!(warnings.take()[0].contains(fault));
    }
    assert_eq!(stored("unreadable").await, records.map(|(_, value)| value));
}

#[wasm_bindgen_test]
async fn a_failed_write_is_reported_and_made_up_for() {
    let Tab { archive, warnings } = tab("full");
    let put = "window.put = IDBObjectStore.prototype.put";
    script(&format!(
        "{put}; IDBObjectStore.prototype.put = () => {{ throw new DOMException('', 'QuotaExceededError') }}"
    ))
    .await;
    archive.add("Ann", hello(), Origin::Live);
    let refused = archive.import("Bo", hello()).await;
    script("IDBObjectStore.prototype.put = window.put").await;
    assert_eq!((archive.messages("Ann").await.unwrap(), archive.messages("Bo").await.unwrap()), (hello(), vec![]));
    assert_eq!(warnings.take(), [refused.unwrap_err().to_string()]);
    archive.import("Ann", vec![Message::new(Me, "hi", 2)]).await.unwrap();
    assert_eq!(tab("full").archive.messages("Ann").await.unwrap().len(), 2);
}

#[wasm_bindgen_test]
async fn without_indexeddb_it_works_in_memory_and_says_why() {
    let real = script("Object.getOwnPropertyDescriptor(window, 'indexedDB')").await;
    for getter in ["undefined", "{ throw new DOMException('denied', 'SecurityError') }"] {
        script(&format!("void Object.defineProperty(window, 'indexedDB', {{ get: () => {getter} }})")).await;
        let Tab { archive, warnings } = tab("none");
        for contact in 0..10 {
            archive.add(&contact.to_string(), long_chat(0, 1), Origin::Copy);
        }
        let messages = archive.messages("0").await.unwrap();
        Reflect::define_property(&js_sys::global(), &"indexedDB".into(), &real.clone().into()).unwrap();
        assert_eq!(messages, long_chat(0, 1));
        assert!(matches!(warnings.take().as_slice(), [only] if only.contains("no IndexedDB")));
    }
}

#[wasm_bindgen_test]
async fn a_database_that_stalls_is_opened_again() {
    let Tab { archive, .. } = tab("stall");
    script("window.opens = IDBFactory.prototype.open; IDBFactory.prototype.open = () => ({})").await;
    let refused = archive.forget("Bo").await;
    script("IDBFactory.prototype.open = window.opens").await;
    assert!(refused.unwrap_err().to_string().contains("does not answer"));
    assert_eq!(archive.import("Ann", hello()).await, Ok(1));
    assert_eq!(stored("stall").await.len(), 1);
}

#[wasm_bindgen_test]
async fn it_makes_way_for_a_newer_version() {
    let Tab { archive, warnings } = tab("upgrade");
    archive.import("Ann", hello()).await.unwrap();
    script("new Promise((done, blocked) => Object.assign(indexedDB.open('upgrade', 2), { onsuccess: done, onblocked: blocked }))")
        .await;
    archive.contacts().await.ok();
    assert!(warnings.take().concat().contains("newer"));
}
