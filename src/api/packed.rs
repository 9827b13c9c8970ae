//! States as bytes.

/// A value that can be held in a fixed number of bytes. A search stores only those, rounded up to
/// a multiple of eight, and counts two states as one if their bytes are equal.
///
/// Integers, `bool`, and arrays and tuples of these have it already. A type of your own can pass
/// through one of them:
///
/// ```
/// use wend::Packed;
///
/// #[derive(Debug, PartialEq)]
/// struct Robot { place: u16, has_key: bool }
///
/// impl Packed for Robot {
///     const BYTES: usize = <(u16, bool)>::BYTES;
///
///     fn pack(&self, bytes: &mut [u8]) {
///         (self.place, self.has_key).pack(bytes);
///     }
///
///     fn unpack(bytes: &[u8]) -> Self {
///         let (place, has_key) = Packed::unpack(bytes);
///         Self { place, has_key }
///     }
/// }
///
/// let (robot, mut bytes) = (Robot { place: 300, has_key: true }, [0; Robot::BYTES]);
/// robot.pack(&mut bytes);
/// assert_eq!(Robot::unpack(&bytes), robot);
/// ```
pub trait Packed: Sized {
    /// The length of the slices below.
    const BYTES: usize;

    /// Writes the value over bytes that are all zero.
    fn pack(&self, bytes: &mut [u8]);

    /// Reads what `pack` wrote.
    fn unpack(bytes: &[u8]) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Packed for $integer {
            const BYTES: usize = size_of::<Self>();

            #[inline]
            fn pack(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn unpack(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the slice has `BYTES` bytes"))
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Packed for bool {
    const BYTES: usize = 1;

    #[inline]
    fn pack(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }

    #[inline]
    fn unpack(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

impl<T: Packed, const N: usize> Packed for [T; N] {
    const BYTES: usize = N * T::BYTES;

    fn pack(&self, mut bytes: &mut [u8]) {
        self.iter().for_each(|item| put(item, &mut bytes));
    }

    fn unpack(mut bytes: &[u8]) -> Self {
        std::array::from_fn(|_| take(&mut bytes))
    }
}

macro_rules! tuples {
    ($(($($part:ident $place:tt),*))*) => {$(
        impl<$($part: Packed),*> Packed for ($($part,)*) {
            const BYTES: usize = 0 $(+ $part::BYTES)*;

            fn pack(&self, mut bytes: &mut [u8]) {
                $(put(&self.$place, &mut bytes);)*
            }

            fn unpack(mut bytes: &[u8]) -> Self {
                ($(take::<$part>(&mut bytes),)*)
            }
        }
    )*};
}
tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

fn put<T: Packed>(part: &T, bytes: &mut &mut [u8]) {
    part.pack(
        bytes
            .split_off_mut(..T::BYTES)
            .expect("the slice has `BYTES` bytes"),
    );
}

fn take<T: Packed>(bytes: &mut &[u8]) -> T {
    T::unpack(
        bytes
            .split_off(..T::BYTES)
            .expect("the slice has `BYTES` bytes"),
    )
}
