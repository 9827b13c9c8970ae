//! Runs the modules on wasmi, so that the differential tests need no browser.

use std::mem::offset_of;
use std::sync::Mutex;

use wasmi::{Caller, Engine, Linker, Memory, MemoryType, Module, Store};

use super::{HOST, MEMORY, WasmFunction, WasmModule};
use crate::compile::backend::{Backend, Executable, Pause, Sink};
use crate::compile::function::{CallFrame, MEMO_ENTRIES, RunStatus};
use crate::compile::lower::{CallSite, HandleTable, Step};
use crate::compile::routine::{Purpose, Routine};

const PAGE_BYTES: usize = 1 << 16;

pub struct Wasmi;

struct Interpreted {
    module: Module,
    array_words: usize,
    tables: Vec<u64>,
    memo: Mutex<Vec<u8>>,
    purpose: Purpose,
    state_width: usize,
    output_width: usize,
    burst: usize,
}

struct Runtime<'a, 'b> {
    sites: &'a [CallSite],
    handles: &'a mut HandleTable<'b>,
}

impl Backend for Wasmi {
    fn compile(&self, routine: &Routine) -> Result<Box<dyn Executable>, String> {
        let made = WasmModule::of(routine);
        Ok(Box::new(Interpreted {
            module: Module::new(&Engine::default(), &made.bytes).map_err(|it| it.to_string())?,
            array_words: made.array_words,
            tables: made.tables,
            memo: Mutex::new(vec![0; 16 * MEMO_ENTRIES]),
            purpose: routine.purpose,
            state_width: routine.state_width,
            output_width: routine.output_width(),
            burst: Step::emits(&routine.steps).len(),
        }))
    }
}

impl Executable for Interpreted {
    /// The module has a memory of its own, so everything is copied in and out.
    fn run(
        &self,
        states: &[u64],
        first: usize,
        sink: Sink,
        sites: &[CallSite],
        handles: &mut HandleTable,
    ) -> Result<(), Pause> {
        let (count, mut memo) = (states.len() / self.state_width, self.memo.lock().unwrap());
        let before = sink.outputs.len() / self.output_width;
        let (mut index, mut emitted, mut most) = (first, before, before + count);
        loop {
            let mut image = vec![0; size_of::<CallFrame>()];
            let mut place = |field: usize, bytes: &[u8]| {
                let start = image.len();
                image[field..field + 8].copy_from_slice(&(start as u64).to_le_bytes());
                image.extend(bytes);
                start
            };
            let room = |words: usize| vec![0; 8 * words];
            let capacity = most + self.burst;
            place(offset_of!(CallFrame, states), &bytes_of(states));
            place(offset_of!(CallFrame, tables), &bytes_of(&self.tables));
            let memo_at = place(offset_of!(CallFrame, memo), &memo);
            let ends = place(offset_of!(CallFrame, ends), &room(count));
            let notes = place(offset_of!(CallFrame, notes), &room(capacity));
            let outputs = place(
                offset_of!(CallFrame, outputs),
                &room(capacity * self.output_width),
            );
            for (field, value) in [
                (offset_of!(CallFrame, state_count), count),
                (offset_of!(CallFrame, index), index),
                (offset_of!(CallFrame, emitted), emitted),
                (offset_of!(CallFrame, most_emitted), most),
            ] {
                image[field..field + 8].copy_from_slice(&(value as u64).to_le_bytes());
            }

            let status = self.enter(&mut image, Runtime { sites, handles });
            let [done, made] = [offset_of!(CallFrame, index), offset_of!(CallFrame, emitted)]
                .map(|field| word(&image, field) as usize);
            memo.copy_from_slice(&image[memo_at..][..16 * MEMO_ENTRIES]);
            let words = emitted * self.output_width..made * self.output_width;
            sink.outputs
                .extend(words.map(|it| word(&image, outputs + 8 * it)));
            if let Purpose::Judge | Purpose::Expand { has_costs: true } = self.purpose {
                sink.notes
                    .extend((emitted..made).map(|it| word(&image, notes + 8 * it)));
            }
            if let Purpose::Expand { .. } = self.purpose {
                sink.ends
                    .extend((index..done).map(|it| word(&image, ends + 4 * it) as u32));
            }
            (index, emitted, most) = (done, made, 2 * capacity);
            match status {
                _ if status == RunStatus::Done as i64 => return Ok(()),
                _ if status == RunStatus::Full as i64 => {}
                _ => return Err(Pause(index)),
            }
        }
    }
}

impl Interpreted {
    fn enter(&self, image: &mut [u8], runtime: Runtime) -> i64 {
        let engine = self.module.engine();
        let (mut store, mut linker) = (Store::new(engine, runtime), Linker::new(engine));
        let pages = (image.len() + 8 * self.array_words).div_ceil(PAGE_BYTES);
        let memory = Memory::new(&mut store, MemoryType::new(pages as u32, None)).unwrap();
        memory.write(&mut store, 0, image).unwrap();
        let call_site = move |mut caller: Caller<Runtime>, _: u32, site: u32, start: u32| {
            let (bytes, runtime) = memory.data_and_store_mut(&mut caller);
            let site = &runtime.sites[site as usize];
            let argument = |at| word(bytes, start as usize + 8 * at) as i64;
            let arguments = Vec::from_iter((0..site.arguments.len()).map(argument));
            runtime.handles.call(site, &arguments)
        };
        let clear = |mut caller: Caller<Runtime>, _: u32| caller.data_mut().handles.clear();
        linker.define(HOST, MEMORY, memory).unwrap();
        (linker.func_wrap(HOST, WasmFunction::CallSite.into(), call_site)).unwrap();
        (linker.func_wrap(HOST, WasmFunction::ClearHandles.into(), clear)).unwrap();
        let instance = linker
            .instantiate_and_start(&mut store, &self.module)
            .unwrap();
        let run = instance.get_typed_func::<(u32, u32), i64>(&store, WasmFunction::Run.into());
        let status = run
            .unwrap()
            .call(&mut store, (0, image.len() as u32))
            .unwrap();
        memory.read(&store, 0, image).unwrap();
        status
    }
}

fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn word(image: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*image[at..].first_chunk().unwrap())
}
