package dev.weir.engine.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Reads a serialized exception whose classes may have changed since. Serialization matches fields by name, but refuses
 * a class with another serialVersionUID or a field of another type, and has no hook to allow either. So the description
 * of such a class is corrected in a copy of the bytes, and the reading starts again.
 */
final class FailureReader extends ObjectInputStream {
    private final byte[] bytes;
    private final ClassLoader loader;
    private final Collection<String> lost;
    private boolean corrected;

    private FailureReader(byte[] bytes, ClassLoader loader, Collection<String> lost) throws IOException {
        super(new ByteArrayInputStream(bytes));
        this.bytes = bytes;
        this.loader = loader;
        this.lost = lost;
        enableResolveObject(true);
    }

    /** @param lost is given the name of each field for which nothing that fits was recorded */
    static @Nullable Object read(byte[] serialized, ClassLoader loader, Collection<String> lost)
            throws IOException, ClassNotFoundException {
        byte[] bytes = serialized.clone();
        while (true) {
            FailureReader in = new FailureReader(bytes, loader, lost);
            try (in) {
                return in.readObject();
            } catch (IOException e) {
                if (!in.corrected) {
                    throw e;
                }
            }
        }
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored) throws IOException, ClassNotFoundException {
        if (stored.getName().matches("dev\\.weir\\.engine\\..*\\.StandIn")) {
            return StandIn.class;
        }
        Class<?> type = Class.forName(stored.getName(), false, loader);
        ObjectStreamClass current = ObjectStreamClass.lookup(type);
        if (current != null && !type.isArray()) {
            compare(stored, current, type.getSimpleName());
        }
        return type;
    }

    private void compare(ObjectStreamClass stored, ObjectStreamClass current, String name) throws IOException {
        for (ObjectStreamField field : current.getFields()) {
            ObjectStreamField old = stored.getField(field.getName());
            if (old == null) {
                lost.add(name + "." + field.getName() + " (its class has changed)");
            } else if (!fits(old, field)) {
                // Under a name that no field can have, the value is skipped.
                bytes[endOf(old.getName(), endOf(stored)) - 1] = '-';
                startAgain();
            }
        }
        if (stored.getSerialVersionUID() != current.getSerialVersionUID()) {
            ByteBuffer.wrap(bytes).putLong(endOf(stored) - Long.BYTES, current.getSerialVersionUID());
            startAgain();
        }
    }

    private boolean fits(ObjectStreamField old, ObjectStreamField field) {
        if (old.isPrimitive() || field.isPrimitive()) {
            return old.getTypeCode() == field.getTypeCode();
        }
        try {
            Class<?> recorded = MethodType.fromMethodDescriptorString("()" + old.getTypeString(), loader)
                    .returnType();
            return field.getType().isAssignableFrom(recorded);
        } catch (TypeNotPresentException e) {
            return false;
        }
    }

    private void startAgain() throws InvalidClassException {
        corrected = true;
        throw new InvalidClassException("A class has changed");
    }

    /** Returns the place after the name and the serialVersionUID with which a class's description starts. */
    private int endOf(ObjectStreamClass stored) throws IOException {
        byte[] version = ByteBuffer.allocate(Long.BYTES)
                .putLong(stored.getSerialVersionUID())
                .array();
        return endOf(stored.getName(), 0, version);
    }

    private int endOf(String name, int from, byte... following) throws IOException {
        ByteArrayOutputStream wanted = new ByteArrayOutputStream();
        new DataOutputStream(wanted).writeUTF(name);
        wanted.write(following);
        int start = new String(bytes, ISO_8859_1).indexOf(wanted.toString(ISO_8859_1), from);
        if (start < 0) {
            throw new InvalidClassException(name, "is not described in the record");
        }
        return start + wanted.size();
    }

    @Override
    protected Object resolveObject(Object value) throws IOException {
        try {
            return value instanceof StandIn standIn ? standIn.restore(lost) : value;
        } catch (ReflectiveOperationException e) {
            throw new InvalidObjectException("A field's value cannot be made again", e);
        }
    }
}
