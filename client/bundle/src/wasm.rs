//! Binds the compiled client to JavaScript.

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Validator, WasmFeatures};

use crate::{
    Options,
    compile::compile,
    pack::pack_small_modules,
    sources::without_layout,
    split::{self, Pieces},
};

/// The client's modules and scripts, by name.
pub fn build(options: &Options) -> Result<Vec<(String, Vec<u8>)>> {
    let compiled = compile(&options.workspace, &options.target_dir, options.quick)?;
    let Pieces { main, mut files, loader } = if options.quick {
        Pieces { main: compiled, files: Vec::new(), loader: None }
    } else {
        split::cut(&compiled, &options.target_dir.join("split"))?
    };
    let mut bound = Bindgen::new()
        .input_bytes("client", main)
        .web(true)?
        .omit_default_module_path(true)
        // The other modules import from this one.
        .keep_lld_exports(true)
        .remove_name_section(!options.quick)
        .remove_producers_section(true)
        .generate_output()
        .context("cannot bind the browser client")?;
    let glue = without_layout(bound.js());
    files.push(("client.js".into(), shorten_imports(bound.wasm_mut(), glue).into()));
    files.push(("client.wasm".into(), bound.wasm_mut().emit_wasm()));
    for (name, module) in files.iter().filter(|(name, _)| name.ends_with(".wasm")) {
        check_features(module).with_context(|| format!("the oldest browsers cannot run {name}"))?;
    }
    if let Some(loader) = loader {
        let loader = pack_small_modules(&mut files, loader)?;
        files.push(("loader.js".into(), without_layout(&loader).into_bytes()));
    }
    Ok(files)
}

/// All of the oldest browsers have WebAssembly 2, but Safari before 16.4 lacks its SIMD.
fn check_features(module: &[u8]) -> Result<()> {
    let features = WasmFeatures::WASM2 - WasmFeatures::SIMD;
    Validator::new_with_features(features).validate_all(module)?;
    Ok(())
}

/// Each import's name ends in a hash, which no compression can shrink, and is sent twice.
fn shorten_imports(module: &mut walrus::Module, mut glue: String) -> String {
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    for (number, import) in hashed.enumerate() {
        let short = format!("_{number}");
        glue = glue.replace(&format!("{}:", import.name), &format!("{short}:"));
        import.name = short;
    }
    glue
}

#[cfg(test)]
mod tests {
    use walrus::{FunctionBuilder, Module, ValType};

    #[test]
    fn a_module_that_uses_simd_stops_the_build() {
        let taking = |parameter| {
            let mut module = Module::default();
            let local = module.locals.add(parameter);
            FunctionBuilder::new(&mut module.types, &[parameter], &[])
                .finish(vec![local], &mut module.funcs);
            super::check_features(&module.emit_wasm())
        };
        assert!(taking(ValType::I64).is_ok());
        assert!(taking(ValType::V128).is_err());
    }
}
