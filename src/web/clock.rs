//! The time, and chance.

use super::js;
use crate::time::{LATEST, MINUTE, Millis, Now};
use js_sys::Date;

pub fn now() -> Now {
    let date = Date::new_0();
    let steady = js::invoke(&js::global("performance"), "now", &[]).ok().and_then(|time| time.as_f64());
    Now {
        wall: (date.get_time() as Millis).clamp(0, LATEST),
        steady: steady.unwrap_or_default() as Millis,
        zone: -(date.get_timezone_offset() as Millis) * MINUTE,
    }
}

/// From WebCrypto, since two tabs must differ even where the page has replaced `Math.random`.
pub fn seed() -> u64 {
    let words = js_sys::Uint32Array::new_with_length(2);
    js::tell(&js::global("crypto"), "getRandomValues", &[&words]);
    u64::from(words.get_index(0)) << 32 | u64::from(words.get_index(1))
}
