//! State that belongs to one engine, by its type.

use std::{any::Any, any::TypeId, cell::Cell, cell::RefCell, ptr, rc::Rc};

/// Makes a type's state. Its address is also a cheap name for the type.
type Make = fn() -> Rc<dyn Any>;

const SHORT_CUTS: usize = 32;

thread_local! {
    static ALL: RefCell<Vec<(TypeId, Rc<dyn Any>)>> = const { RefCell::new(Vec::new()) };
    /// Some of what `ALL` holds, by the address of its `Make`.
    static RECENT: [Cell<(usize, *const ())>; SHORT_CUTS] = const { [const { Cell::new((0, ptr::null())) }; SHORT_CUTS] };
}

/// This engine's one `T`, made on first use and dropped before the engine is.
pub fn local<T: Default + 'static>() -> Rc<T> {
    let state = find(|| Rc::new(T::default()), TypeId::of::<T>).cast::<T>();
    // SAFETY: the state was made as an `Rc<T>`, and `ALL` holds it.
    unsafe {
        Rc::increment_strong_count(state);
        Rc::from_raw(state)
    }
}

#[inline(never)]
fn find(make: Make, id: fn() -> TypeId) -> *const () {
    let name = make as usize;
    RECENT.with(|recent| {
        let slot = &recent[(name ^ name >> 5) % SHORT_CUTS];
        if slot.get().0 != name {
            slot.set((name, search(make, id())));
        }
        slot.get().1
    })
}

#[cold]
fn search(make: Make, id: TypeId) -> *const () {
    let found = ALL.with_borrow(|all| all.iter().find(|entry| entry.0 == id).map(|entry| Rc::as_ptr(&entry.1).cast()));
    found.unwrap_or_else(|| {
        let state = make();
        let address = Rc::as_ptr(&state).cast();
        ALL.with_borrow_mut(|all| all.push((id, state)));
        address
    })
}

/// Drops the newest state, and returns whether there was any.
pub(super) fn drop_newest() -> bool {
    RECENT.with(|recent| recent.iter().for_each(|slot| slot.set((0, ptr::null()))));
    ALL.with_borrow_mut(Vec::pop).is_some()
}
