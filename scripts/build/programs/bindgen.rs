//! `wasm-bindgen --target bundler --out-name core`, without the command line's test runner and TLS stack, which take
//! minutes to compile.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, folder] = arguments.as_slice() else {
        return Err("usage: snappy-bindgen INPUT.wasm FOLDER".into());
    };
    Ok(Bindgen::new().bundler(true)?.input_path(input).out_name("core").typescript(true).generate(folder)?)
}
